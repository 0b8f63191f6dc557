#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/profile/report.h"

namespace mrclean {
namespace {

// A mend, after the comments for all the findings that share it.
struct Suggestion {
  const Mend* mend;
  std::string evidence;
};

std::string evidence_for(const Finding& finding, std::span<const Input> inputs) {
  return fmt::format("# [{}] {}\n", finding.kind, description_of(finding, inputs));
}

}  // namespace

std::string as_recipe(const Report& report, std::span<const std::string> given) {
  std::string text =
      fmt::format("# Suggested from {}. A line that is commented out needs your judgement.\n",
                  counted(report.profile.rows, "row", "rows"));
  for (const std::string& line : given) text += line + '\n';

  std::vector<Suggestion> suggestions;
  std::map<std::string_view, size_t> index_by_line;
  std::string without_mend;
  for (const Finding& finding : report.findings) {
    if (finding.mend.line.empty()) {
      without_mend += evidence_for(finding, report.inputs);
      continue;
    }
    const auto [place, is_new] = index_by_line.emplace(finding.mend.line, suggestions.size());
    if (is_new) suggestions.push_back({&finding.mend, ""});
    suggestions[place->second].evidence += evidence_for(finding, report.inputs);
  }
  std::ranges::stable_sort(suggestions, {},
                           [](const Suggestion& each) { return each.mend->phase; });
  for (const auto& [mend, evidence] : suggestions)
    text += fmt::format("\n{}{}{}\n", evidence, mend->is_live ? "" : "# ", mend->line);
  if (report.findings.empty()) text += "# Nothing was found to mend.\n";
  return without_mend.empty() ? text : text + '\n' + without_mend;
}

}  // namespace mrclean
