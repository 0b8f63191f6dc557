#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "formats/delimited/syntax.h"

namespace mrclean {

// The vector path of split_record: where the fields end in the records at the start of a window.
//
// It stops before the first record that only split_record can read. That is one with a CR that is
// data, Excel's =", or a backslash before a separator, a line end or a byte's code. In a window
// with quoted fields, it is also one with a quote that neither wraps a field nor is doubled within
// one.
class RowIndex {
 public:
  static constexpr size_t widest_window = 16384;
  // No vector of masks straddles two cache lines.
  struct alignas(64) Masks : std::array<uint64_t, widest_window / mask_bytes> {};

  static bool can_read(const Syntax& syntax);

  // `window` is padded and begins at a record.
  void build(std::string_view window, const Syntax& syntax, bool look_for_spaces);

  // The offsets at which records end. That of a CRLF is its CR.
  std::span<const Offset> line_ends() const { return {line_ends_.data(), line_count_}; }
  // The offsets of the line ends within quotes, followed by one that is past the window.
  const Offset* inner_line_ends() const { return inner_line_ends_.data(); }
  // The offsets of all separators, CRs and LFs outside quotes. The entry before the first is -1.
  // A separator of several bytes is given by its first, and a run of spaces by its last.
  const Offset* field_ends() const { return &field_ends_[1]; }
  const Offset* field_ends_limit() const { return &field_ends_[1 + field_count_]; }

  bool stopped_early() const { return stopped_early_; }
  bool has_quoted_fields() const { return has_quoted_fields_; }
  bool has_doubled_quotes() const { return has_doubled_quotes_; }
  bool has_escapes() const { return has_escapes_; }
  // Whether the text between two field ends may hold more than the field: the rest of a separator,
  // the space after one, or the spaces that align a column.
  bool has_margins() const { return has_margins_; }
  // False if they were looked for, and no field begins or ends with a space or a tab.
  bool may_have_spaces() const { return may_have_spaces_; }

 private:
  // The functions that return a count give the number of masks that hold records to be read.
  size_t mask_line_ends(std::string_view window, const Syntax& syntax, size_t count);
  size_t mask_escapes(std::string_view window, const Syntax& syntax, Masks& quotes, size_t count);
  size_t mask_quoted_fields(Masks& quotes, const Syntax& syntax, size_t count);
  size_t stop_before(uint64_t odd_bytes, size_t mask);
  size_t stop_before_any(const Masks& odd_bytes, size_t count);
  size_t stop_before_text_formula(std::string_view window, const Masks& quotes, size_t count);
  bool begins_any_field(const Masks& masks, size_t count) const;
  bool has_spaces(std::string_view window, const Syntax& syntax, Masks& quotes, size_t count) const;

  Masks stops_;  // the bytes of separators and line ends
  Masks ends_;   // the line ends alone
  std::array<Offset, 1 + widest_window + mask_bytes> field_ends_;
  std::array<Offset, widest_window + mask_bytes> line_ends_;
  std::array<Offset, 1 + widest_window + mask_bytes> inner_line_ends_;
  size_t line_count_ = 0;
  size_t field_count_ = 0;
  bool stopped_early_ = false;
  bool has_quoted_fields_ = false;
  bool has_doubled_quotes_ = false;
  bool has_escapes_ = false;
  bool has_margins_ = false;
  bool may_have_spaces_ = false;
};

}  // namespace mrclean
