#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "cmd/session/ledger.h"
#include "cmd/session/side_table.h"
#include "core/profile/profile.h"
#include "core/steps/change_steps.h"
#include "formats/json/account.h"

namespace mrclean {

// The members of Ledger that put the account into words.

std::string Ledger::report(const Tally& total) const {
  return report_json(total, plan_.job.watch.rules, changing_steps_of(plan_.job));
}

std::string Ledger::summary(const Tally& total) const {
  std::string text =
      fmt::format("read {}{} = written {} + merged {} + dropped {} + rejected {}", total.read,
                  total.added() > 0 ? fmt::format(" + added {}", total.added()) : "",
                  total.written(), total.merged, total.dropped(), total.rejected());
  const std::vector<ChangingStep> changing_steps = changing_steps_of(plan_.job);
  uint64_t largest = std::max(total.dropped(), total.rejected());
  for (const ChangingStep& step : changing_steps)
    largest = std::max(largest, total.event(step.changed).count);
  const size_t width = std::to_string(largest).size();
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    if (total.count(reason) == 0) continue;
    text += fmt::format("\n  {:8} {:>{}} {:13} ", kind_of(reason), total.count(reason), width,
                        name_of(reason));
    text += total[reason].first ? first_of(total[reason]) : "cut by --top";
  }
  for (const auto& [name, broken] : plan_.job.watch.rules) {
    if (const Occurrence& rows = total.event(broken); rows.count > 0)
      text += message("\n  {:8} {:>{}} {:13} {}", "broke", rows.count, width, name, first_of(rows));
  }
  for (const ChangingStep& step : changing_steps) {
    const Occurrence& cells = total.event(step.changed);
    const std::string_view label = step.label.view();
    text += cells.count == 0 ? message("\n  {:8} {:>{}} {}", "changed", 0, width, label)
                             : message("\n  {:8} {:>{}} {:13} {}", "changed", cells.count, width,
                                       label, first_of(cells));
  }
  if (const Occurrence& spanning = total.event(events::spans_lines); spanning.count > 0) {
    text += fmt::format(
        "\n  note: {} lines within quotes, {}",
        spanning.count == 1 ? "1 record spans" : fmt::format("{} records span", spanning.count),
        first_of(spanning));
  }
  if (const uint64_t keyless = total.event(events::keyless_rows).count; keyless > 0) {
    text += fmt::format(
        "\n  note: {} no key for --dedupe. Such rows are merged only if they are equal in every "
        "column.",
        keyless == 1 ? "1 row has" : fmt::format("{} rows have", keyless));
  }
  if (const uint64_t unchosen = total.event(events::repeated_hour).count; unchosen > 0) {
    text += fmt::format(
        "\n  note: {} in an hour that the clocks repeat, with no zone's name to choose by, so "
        "in_zone took the first pass.",
        unchosen == 1 ? "1 time lies" : fmt::format("{} times lie", unchosen));
  }
  for (const Reason reason :
       {Reason::bad_quote, Reason::bad_encoding, Reason::bad_time, Reason::bad_number}) {
    if (total[reason].count == 0 || refusal(total)) continue;
    const std::string advice = particular_advice(reason, total);
    if (!advice.empty()) text += fmt::format("\n  note: {}: {}", name_of(reason), advice);
  }
  for (const std::string& note : assumptions(total)) text += "\n  note: " + note;
  return text;
}

std::vector<std::string> Ledger::assumptions(const Tally& total) const {
  std::vector<std::string> lines = plan_.notes;
  for (const SideTable* table : plan_.tables)
    std::ranges::copy(table->notes, std::back_inserter(lines));
  for (const Note& note : notes_) {
    lines.push_back(message("{}{}: {}", inputs_[note.first_input].name,
                            note.inputs > 1 ? fmt::format(" and {} more", note.inputs - 1) : "",
                            note.text));
  }
  for (const Unmatched& join : plan_.job.watch.joins) {
    const Occurrence& rows = total.event(join.rows);
    if (rows.count == 0) continue;
    const std::optional<std::string> near = join.near_match(rows.sample);
    if (join.are_wanted && !near) continue;
    lines.push_back(message("{} no match in {}, {}, whose key is {}",
                            rows.count == 1 ? "1 row has" : fmt::format("{} rows have", rows.count),
                            join.table, first_of(rows), in_quotes(rows.sample)));
    if (near) {
      lines.back() += fmt::format(
          ". The table's key {} differs only in case, spaces or leading zeros.", in_quotes(*near));
    }
  }
  // Those of later stages belong to no input.
  for (std::string& note : misreadings_.assumptions(total)) {
    if (std::ranges::count(notes_, note, &Note::text) == 0) lines.push_back(std::move(note));
  }
  return lines;
}

std::string Ledger::warning(const Tally& total) const {
  const Reason reason = total.commonest_rejection();
  const std::string advice = particular_advice(reason, total);
  return fmt::format("rejected {} of {} lines, {} as {}, {}{}", total.rejected(),
                     total.read + total.rows_added, total[reason].count, name_of(reason),
                     first_of(total[reason]), advice.empty() ? "" : ". " + advice);
}

}  // namespace mrclean
