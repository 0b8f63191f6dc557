#include "cmd/profile/figures.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/page.h"

namespace mrclean {

std::string_view shortened_end(const ColumnProfile& column, std::string_view end) {
  if (column.type != ColumnType::time) return end;
  for (const std::string_view zeros : {" 00:00:00", ":00"}) {
    if (column.least.ends_with(zeros) && column.greatest.ends_with(zeros))
      return end.substr(0, end.size() - zeros.size());
  }
  return end;
}

std::string share_of(uint64_t count, uint64_t rows) {
  if (count * 100 < rows) return with_commas(count) + "×";
  const uint64_t percent = (count * 100 + rows / 2) / rows;
  // Rounding must not make it seem that every row has the value.
  return fmt::format("{}%", count < rows ? std::min<uint64_t>(percent, 99) : 100);
}

std::string_view instead_of_commonest(const ColumnProfile& column) {
  if (column.values == 0) return "";
  if (column.commonest.empty()) return "none stands out";
  return column.values > 1 && column.commonest.front().count == 1 ? "all differ" : "";
}

std::string distinct_of(const ColumnProfile& column) {
  return (column.estimated ? "~" : "") + with_commas(column.distinct);
}

}  // namespace mrclean
