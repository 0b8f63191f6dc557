#include "cmd/session/doubted_totals.h"

#include <fmt/format.h>

namespace mrclean {

std::vector<DoubtedTotal> doubted_totals(const Tally& tally, std::optional<size_t> skip_last) {
  std::vector<DoubtedTotal> totals;
  const Occurrence& last = tally.last_row;
  const uint64_t last_line = last.first && !last.sample.empty() ? last.first->line + 1 : 0;
  const Occurrence& first = tally.event(events::leading_total);
  const uint64_t first_line = first.first ? first.first->line + 1 : 0;

  if (first_line > 0 && first_line != last_line) {
    const std::string option = tally.count(Reason::header) > 0
                                   ? fmt::format("--skip-below {}", first.count)
                                   : fmt::format("--skip {}", first_line);
    totals.push_back({"first", first_line, first.sample,
                      fmt::format("Give {} to drop it, or --keep-totals if it is data.", option)});
  }
  if (last_line > 0) {
    const bool has_more = last.count > skip_last.value_or(0) + 1;
    totals.push_back({"last", last_line, last.sample,
                      fmt::format("Give --skip-last {} to drop it{}, or {} if it is data.",
                                  last.count, has_more ? " and the rows below it" : "",
                                  skip_last ? "--keep-totals" : "--skip-last 0")});
  }
  return totals;
}

}  // namespace mrclean
