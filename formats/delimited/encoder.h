#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/lanes.h"
#include "core/data/encoder.h"

namespace mrclean {

inline size_t longest_delimited(const Field& field) { return 2 * size_t{field.size} + 4; }
char* write_quoted(char* out, std::string_view text);

// Writes padded text, in quotes only if it would not read back otherwise.
template <char separator>
char* write_delimited(char* out, std::string_view text) {
  const auto is_special = [](Lanes bytes) {
    const LaneFlags breaks = (bytes == separator) | (bytes == '\n') | (bytes == '\r');
    return separator == ',' ? breaks | (bytes == '"') : breaks;
  };
  if (holds_any(text, is_special) || (separator != ',' && text.starts_with('"'))) [[unlikely]] {
    return write_quoted(out, text);
  }
  return copy_padded(out, text);
}

enum class TableStyle : uint8_t {
  tsv,
  csv,
  excel_csv,  // a byte-order mark, and an apostrophe before text that would be a formula
  lines,      // tabs, and never a quote
};

std::unique_ptr<Encoder> make_table_encoder(TableStyle style, std::vector<Column> columns,
                                            bool with_header);

}  // namespace mrclean
