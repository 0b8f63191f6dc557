#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/vector/kernels.h"
#include "formats/delimited/syntax.h"

namespace mrclean {

// The vector path of split_record: where the fields end in the lines at the start of a window.
// It stops before the first line with a quote that does anything but wrap a field of that line,
// or, where spaces separate, with more than one of them between fields or any around them.
class RowIndex {
 public:
  static constexpr size_t widest_window = 16384;

  static bool can_read(const Syntax& syntax) { return syntax.separator.size() == 1; }

  // `window` is padded and begins at a record.
  void build(std::string_view window, const Syntax& syntax, bool look_for_spaces);

  // The offsets at which lines end. That of a CRLF is its CR.
  std::span<const uint32_t> line_ends() const { return {line_ends_.data(), line_count_}; }
  // The offsets of all separators, CRs and LFs. The entry before the first is -1.
  const uint32_t* field_ends() const { return &field_ends_[1]; }
  const uint32_t* field_ends_limit() const { return &field_ends_[1 + field_count_]; }

  bool stopped_early() const { return stopped_early_; }
  // Whether no field has quotes or, if they were looked for, spaces around it.
  bool is_bare() const { return is_bare_; }

 private:
  using Masks = std::array<uint64_t, widest_window / mask_bytes>;

  size_t mask_quoted_fields(const Masks& quotes, size_t count);
  size_t stop_before(uint64_t odd_bytes, size_t mask);
  size_t find_touching(const Masks& masks, size_t count, uint64_t& touching) const;

  Masks stops_;
  Masks ends_;
  std::array<uint32_t, 1 + widest_window + mask_bytes> field_ends_;
  std::array<uint32_t, widest_window + mask_bytes> line_ends_;
  size_t line_count_ = 0;
  size_t field_count_ = 0;
  bool stopped_early_ = false;
  bool is_bare_ = false;
};

}  // namespace mrclean
