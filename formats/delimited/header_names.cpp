#include "formats/delimited/header_names.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

std::string_view cell_at(const Record& row, size_t column) {
  if (column >= row.fields.size()) return {};
  return trim_white_space(row.fields[column]);
}

}  // namespace

std::string_view without_marks(std::string_view name) {
  if (!name.starts_with(utf8_mark)) return name;
  while (name.starts_with(utf8_mark)) name.remove_prefix(utf8_mark.size());
  // After a mark, a reader takes the name's quotes for data.
  const bool is_quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
  return is_quoted ? name.substr(1, name.size() - 2) : name;
}

std::vector<std::string> join_header_rows(std::span<const Record> rows) {
  if (rows.size() == 1) {
    std::vector<std::string> names(rows[0].fields.begin(), rows[0].fields.end());
    names[0] = without_marks(rows[0].fields[0]);
    return names;
  }
  size_t width = 0;
  for (const Record& row : rows) width = std::max(width, row.fields.size());

  std::vector<std::string> names(width);
  std::vector<std::string_view> parts(rows.size());  // of the column to the left, then of this one
  for (size_t column = 0; column < width; ++column) {
    const auto has_name = [&](const Record& row) { return !cell_at(row, column).empty(); };
    for (size_t row = 0; row < rows.size(); ++row) {
      // A cell spans no further than the one above it does.
      const bool continues = std::ranges::none_of(rows.first(row + 1), has_name) &&
                             std::ranges::any_of(rows.subspan(row + 1), has_name);
      if (!continues) parts[row] = cell_at(rows[row], column);
      if (parts[row].empty()) continue;
      if (!names[column].empty()) names[column] += ' ';
      names[column] += parts[row];
    }
  }
  return names;
}

}  // namespace mrclean
