#include "cmd/reading/alignment.h"

#include <algorithm>
#include <map>

#include "formats/delimited/task_table.h"

namespace mrclean {

std::vector<std::string> align_columns(std::string_view input, const std::vector<std::string>& own,
                                       const WantedColumns& wanted, TableLayout& layout) {
  // Columns of one name pair off in order.
  std::multimap<std::string_view, Slot> unplaced;
  for (Slot slot = 0; slot < wanted.names.size(); ++slot)
    unplaced.emplace(wanted.names[slot], slot);
  std::map<Slot, size_t> places;
  std::vector<std::string> others;
  for (size_t column = 0; column < own.size(); ++column) {
    const auto match = unplaced.lower_bound(own[column]);
    if (match == unplaced.end() || match->first != own[column]) {
      others.push_back(own[column]);
    } else {
      places.emplace(unplaced.extract(match).mapped(), column);
    }
  }
  if (!others.empty() && (wanted.loses_unknown || places.empty())) {
    throw usage_error(
        "{}: its column {} is not in the first input, and would be lost. Choose columns with "
        "--select, or name them by position with --header --columns.",
        input, in_quotes(others.front()));
  }
  std::vector<std::string> notes;
  for (const Column& column : wanted.used) {
    if (const auto place = places.find(column.slot); place != places.end()) {
      layout.picks.push_back({place->second, column.slot});
      continue;
    }
    const auto respelled = std::ranges::find(others, name_key(column.name), name_key);
    if (respelled != others.end()) {
      throw usage_error(
          "{}: it has {} where the first input has {}. Name the columns by position "
          "with --header --columns.",
          input, in_quotes(*respelled), in_quotes(column.name));
    }
    layout.constants.push_back({column.slot, ""});
    notes.push_back(
        fmt::format("it has no column {}, which was left empty", in_quotes(column.name)));
  }
  return notes;
}

}  // namespace mrclean
