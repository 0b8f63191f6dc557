#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdio>
#include <span>
#include <string_view>

#include "core/value/field_style.h"
#include "formats/delimited/row_index.h"

namespace mrclean {

// How much may stand between a field's offsets and its value. The code for a window is chosen by
// this, so that plain files pay for nothing that they lack.
enum class Wrapping : uint8_t {
  none,
  quotes,    // or spaces to trim
  anything,  // also margins and escapes
};

// Cuts fields out of a window by its RowIndex. A row is given by a pointer to the end of its first
// field, within RowIndex::field_ends().
template <Wrapping wrapping>
class IndexedFields {
 public:
  // The window's text and the syntax must outlive it.
  IndexedFields(const char* window, const RowIndex& index, const Syntax& syntax, Trim trim)
      : window_(window),
        syntax_(&syntax),
        quote_(index.has_quoted_fields() ? static_cast<unsigned char>(syntax.quote) : EOF),
        separator_size_(static_cast<int>(syntax.separator.size())),
        trim_(index.may_have_spaces() ? trim : Trim::nothing),
        is_aligned_(index.has_margins() && syntax.is_spaces()),
        skips_space_(syntax.skips_space),
        has_doubled_quotes_(index.has_doubled_quotes()),
        has_escapes_(index.has_escapes()) {}

  // A field's value, except that its doubled quotes and escapes still stand.
  std::string_view peek(const Offset* row, size_t column) const {
    const std::string_view text = written(row, column);
    return wrapping == Wrapping::none ? text : FieldStyle{trim_}.trimmed(unquoted(text));
  }

  bool holds_escape(std::string_view text) const {
    return wrapping == Wrapping::anything && has_escapes_ &&
           holds_any(text, [](Lanes bytes) { return bytes == '\\'; });
  }

  // Sets a field for each of the rows. Its text lives in the window or in `arena`.
  void fill(std::span<const Offset* const> rows, size_t column, FieldKind kind, Field* fields,
            Arena& arena) const {
    assert(rows.size() <= most_rows);
    // With a copy, the compiler need not fear that the stores below change the members.
    const IndexedFields cutter = *this;
    const size_t count = rows.size();
    size_t quotes = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      const std::string_view text = cutter.written(rows[i], column);
      fields[i] = Field(wrapping == Wrapping::none ? text : cutter.unquoted(text), kind);
      quotes += text.size() - fields[i].size;
    }
    if constexpr (wrapping != Wrapping::none) {
      if (has_escapes_ || (quotes > 0 && has_doubled_quotes_))
        unescape(rows, column, fields, arena);
      if (trim_ == Trim::nothing) return;
      const FieldStyle style{trim_};
      for (Field& field : std::span(fields, rows.size()))
        field = Field(style.trimmed(field.text()), field.kind);
    }
  }

 private:
  // A field as it is written, with its quotes.
  std::string_view written(const Offset* row, size_t column) const {
    const char* start = window_ + row[static_cast<ptrdiff_t>(column) - 1] + 1;
    const char* end = window_ + row[column];
    if constexpr (wrapping == Wrapping::anything) {
      if (is_aligned_) return trim_padded({start, end});
      if (column > 0) start += separator_size_ - 1 + (skips_space_ && *start == ' ');
    }
    return {start, end};
  }

  // An empty field's first byte is the separator or line end after it, and so no quote.
  std::string_view unquoted(std::string_view field) const {
    const size_t is_quoted = static_cast<unsigned char>(*field.data()) == quote_;
    return {field.data() + is_quoted, field.size() - 2 * is_quoted};
  }

  // The fields that need work are listed first, which takes no branch that depends on them.
  void unescape(std::span<const Offset* const> rows, size_t column, Field* fields,
                Arena& arena) const {
    const auto is_quoted = [&](size_t i) {
      return fields[i].data != written(rows[i], column).data();
    };
    std::array<uint32_t, most_rows> listed;
    size_t count = 0;
    for (uint32_t i = 0; i < rows.size(); ++i) {
      listed[count] = i;
      const bool may_have_doubled = has_doubled_quotes_ && is_quoted(i);
      const bool has_escape = holds_escape(fields[i].text());
      count += may_have_doubled | has_escape;
    }
    for (const uint32_t i : std::span(listed).first(count)) {
      const std::string_view text = fields[i].text();
      if (!has_escapes_) {
        fields[i] = Field(without_doubled_quotes(text, syntax_->quote, arena), fields[i].kind);
      } else if (is_quoted(i)) {
        fields[i] = Field(unescaped(text, true, *syntax_, arena), fields[i].kind);
      } else if (syntax_->escapes == Escapes::all) {
        fields[i] = text == null_mark
                        ? Field(FieldKind::null)
                        : Field(unescaped(text, false, *syntax_, arena), fields[i].kind);
      }
    }
  }

  const char* window_;
  const Syntax* syntax_;
  int quote_;  // EOF, which no byte equals, if no field is quoted
  int separator_size_;
  Trim trim_;
  bool is_aligned_;
  bool skips_space_;
  bool has_doubled_quotes_;
  bool has_escapes_;
};

}  // namespace mrclean
