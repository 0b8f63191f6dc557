#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/profile/report.h"

namespace mrclean {
namespace {

std::string evidence_for(const Finding& finding, std::span<const Input> inputs) {
  return fmt::format("# [{}] {}\n", finding.kind, description_of(finding, inputs));
}

}  // namespace

std::string as_recipe(const Report& report, std::span<const std::string> given) {
  std::string text =
      fmt::format("# Suggested from {}. A line that is commented out needs your judgement.\n",
                  counted(report.profile.rows, "row", "rows"));
  for (const std::string& line : given) text += line + '\n';

  // Several findings may share one mend.
  std::vector<std::pair<const Mend*, std::string>> mends;
  std::map<std::string_view, size_t> places;
  std::string others;
  for (const Finding& finding : report.findings) {
    if (finding.mend.line.empty()) {
      others += evidence_for(finding, report.inputs);
      continue;
    }
    const auto [place, is_new] = places.emplace(finding.mend.line, mends.size());
    if (is_new) mends.emplace_back(&finding.mend, "");
    mends[place->second].second += evidence_for(finding, report.inputs);
  }
  std::ranges::stable_sort(mends, {}, [](const auto& each) { return each.first->phase; });
  for (const auto& [mend, evidence] : mends)
    text += fmt::format("\n{}{}{}\n", evidence, mend->is_live ? "" : "# ", mend->line);
  if (report.findings.empty()) text += "# Nothing was found to mend.\n";
  return others.empty() ? text : text + '\n' + others;
}

}  // namespace mrclean
