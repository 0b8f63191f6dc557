// The members of Ledger that put the account into words.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "cmd/session/ledger.h"
#include "cmd/session/side_table.h"
#include "core/steps/change_steps.h"
#include "formats/json/account.h"

namespace mrclean {
namespace {

// Such as "1 row has" or "7 rows have".
std::string counted(uint64_t count, std::string_view singular, std::string_view plural) {
  return fmt::format("{} {}", count, count == 1 ? singular : plural);
}

}  // namespace

std::string Ledger::report(const Tally& total) const {
  return report_json(total, plan_.job.audit.rules, changing_steps_of(plan_.job));
}

std::string Ledger::summary(const Tally& total) const {
  std::string text = fmt::format("read {}", total.read);
  if (total.added() > 0) text += fmt::format(" + added {}", total.added());
  text += fmt::format(" = written {} + merged {} + dropped {} + rejected {}", total.written(),
                      total.merged, total.dropped(), total.rejected());
  text += count_lines(total);
  for (const std::string& note : remarks(total)) text += "\n  note: " + note;
  for (const std::string& note : assumptions(total)) text += "\n  note: " + note;
  return text;
}

// A line for each reason, broken rule and changing step. Each begins with a line break.
std::string Ledger::count_lines(const Tally& total) const {
  const std::vector<ChangingStep> changing_steps = changing_steps_of(plan_.job);
  uint64_t largest = std::max(total.dropped(), total.rejected());
  for (const ChangingStep& step : changing_steps) {
    largest = std::max(largest, total.event(step.changed).count);
  }
  const size_t width = std::to_string(largest).size();

  std::string text;
  const auto add_line = [&](std::string_view kind, uint64_t count, std::string_view name,
                            const std::string& where) {
    text += message("\n  {:8} {:>{}} ", kind, count, width);
    text += where.empty() ? printable(name) : message("{:13} {}", name, Lines{where});
  };
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    const Occurrence& rows = total[reason];
    if (rows.count == 0) continue;
    add_line(kind_of(reason), rows.count, name_of(reason),
             rows.first ? first_of(rows) : "cut by --top");
  }
  for (const auto& [name, broken] : plan_.job.audit.rules) {
    const Occurrence& rows = total.event(broken);
    if (rows.count > 0) add_line("broke", rows.count, name, first_of(rows));
  }
  for (const ChangingStep& step : changing_steps) {
    const Occurrence& cells = total.event(step.changed);
    add_line("changed", cells.count, step.label.view(), cells.count > 0 ? first_of(cells) : "");
  }
  return text;
}

// Notes that only inform. Unlike assumptions, they are not shown under --quiet.
std::vector<std::string> Ledger::remarks(const Tally& total) const {
  std::vector<std::string> notes;
  if (const Occurrence& spanning = total.event(events::spans_lines); spanning.count > 0) {
    notes.push_back(fmt::format("{} lines within quotes, {}",
                                counted(spanning.count, "record spans", "records span"),
                                first_of(spanning)));
  }
  if (const uint64_t keyless = total.event(events::keyless_rows).count; keyless > 0) {
    notes.push_back(fmt::format(
        "{} no key for --dedupe. Such rows are merged only if they are equal in every column.",
        counted(keyless, "row has", "rows have")));
  }
  for (const Reason reason :
       {Reason::bad_quote, Reason::bad_encoding, Reason::bad_time, Reason::bad_number}) {
    // A refusal gives its own advice.
    if (total.count(reason) == 0 || refusal(total)) continue;
    const std::string advice = particular_advice(reason, total);
    if (!advice.empty()) notes.push_back(fmt::format("{}: {}", name_of(reason), advice));
  }
  return notes;
}

std::optional<std::string> Ledger::note_on_unmatched(const Unmatched& join,
                                                     const Tally& total) const {
  const Occurrence& rows = total.event(join.rows);
  if (rows.count == 0) return std::nullopt;
  const std::optional<std::string> near = join.near_match(rows.sample);
  if (join.are_wanted && !near) return std::nullopt;
  std::string note =
      message("{} no match in {}, {}, whose key is {}", counted(rows.count, "row has", "rows have"),
              join.table, first_of(rows), in_quotes(rows.sample));
  if (near) {
    note += fmt::format(". The table's key {} differs only in case, spaces or leading zeros.",
                        in_quotes(*near));
  }
  return note;
}

std::vector<std::string> Ledger::assumptions(const Tally& total) const {
  std::vector<std::string> lines = plan_.notes;
  for (const SideTable* table : plan_.tables) {
    std::ranges::copy(table->notes, std::back_inserter(lines));
  }
  for (const Note& note : notes_) {
    std::string inputs = inputs_[note.first_input].name;
    if (note.inputs > 1) inputs += fmt::format(" and {} more", note.inputs - 1);
    lines.push_back(message("{}: {}", inputs, note.text));
  }
  for (const Unmatched& join : plan_.job.audit.joins) {
    if (std::optional<std::string> note = note_on_unmatched(join, total)) {
      lines.push_back(std::move(*note));
    }
  }
  if (const uint64_t unchosen = total.event(events::repeated_hour).count; unchosen > 0) {
    lines.push_back(
        fmt::format("{} in an hour that the clocks repeat, with no zone's name to choose by, so "
                    "in_zone took the first pass.",
                    counted(unchosen, "time lies", "times lie")));
  }
  // What later stages assumed, and what was assumed of a joined column, belongs to no input.
  for (std::string& note : misreadings_.job_assumptions(total)) {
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
