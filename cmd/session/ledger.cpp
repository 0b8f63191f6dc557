#include "cmd/session/ledger.h"

#include <algorithm>

#include "core/profile/profile.h"
#include "formats/json/account.h"

namespace mrclean {
namespace {

Reason commonest_rejection(const Tally& tally) {
  const auto rejections = std::span(tally.reasons).subspan(static_cast<size_t>(Reason::filter) + 1);
  const auto most = std::ranges::max_element(rejections, {}, &Occurrence::count);
  return static_cast<Reason>(&*most - tally.reasons.data());
}

bool is_number(const std::string& text, char point) {
  Decimal number;
  return parse_decimal(Bytes(text).view(), point, number) == NumberStatus::ok;
}

// The option that the rejected text itself calls for, if any.
std::string telling_advice(Reason reason, const std::string& sample, const Plan& plan) {
  if (sample.find('\0') != std::string::npos) {
    return "The text has NUL bytes. If it is UTF-16, give --encoding utf-16le or utf-16be.";
  }
  if (reason == Reason::bad_encoding) {
    return "The text is not UTF-8. Name its encoding, such as --encoding gb18030 or windows-1252.";
  }
  const bool reads_commas = plan.decimal_point == ',';
  if (reason == Reason::bad_number && !is_number(sample, plan.decimal_point) &&
      is_number(sample, reads_commas ? '.' : ',')) {
    return reads_commas ? "The number has a decimal point; leave out --decimal-comma."
                        : "If the comma is a decimal point, give --decimal-comma.";
  }
  return {};
}

std::string advice_on(Reason reason, const std::string& sample, const Plan& plan) {
  if (std::string advice = telling_advice(reason, sample, plan); !advice.empty()) return advice;
  if (reason == Reason::bad_quote) {
    return "Give --no-quotes if quotes are plain text here, or --delimiter if the separator is "
           "misread.";
  }
  if (reason == Reason::bad_json) {
    return "JSON input must be one object a line, or one array of objects; `jq -c .` makes it so.";
  }
  const auto advice = plan.advice.find(reason);
  return advice == plan.advice.end() ? "Is it the right file?" : advice->second;
}

}  // namespace

void Ledger::on_discards(std::span<const Discard> all) {
  if (all.empty()) return;
  uint32_t input = Origin::none;
  std::string file;
  lines_.clear();
  for (const Discard& discard : all) {
    if (std::exchange(input, discard.origin.input) != discard.origin.input &&
        input != Origin::none) {
      file = is_utf8(inputs_[input].name) ? inputs_[input].name : printable(inputs_[input].name);
    }
    const Slot blamed = discard.verdict.blamed;
    append_discard_json(lines_, file, discard,
                        blamed == no_slot ? nullptr : &plan_.job.slots[blamed].name);
  }
  rejects_->write(lines_.view());
}

void Ledger::add_note(const std::string& text, size_t input) {
  constexpr size_t most_notes = 10;
  const auto same = std::ranges::find(notes_, text, &Note::text);
  if (same != notes_.end()) {
    ++same->inputs;
  } else if (notes_.size() < most_notes) {
    notes_.push_back({text, input, 1});
  }
}

void Ledger::on_input(size_t input, const Tally& tally, std::span<const std::string> notes) {
  for (const std::string& note : notes) add_note(note, input);
  counts_.push_back({tally.read + tally.rows_added, tally.rejected()});
  const uint64_t day_first = tally.event(events::day_first).count;
  const uint64_t month_first = tally.event(events::month_first).count;
  if (tally.event(events::either_first).count > 0 && month_first == 0) {
    add_note("every date fits both ways, so month-first was assumed. " + plan_.day_first_advice,
             input);
  }
  if (wrong_input_) return;
  if (day_first > month_first) {
    wrong_input_ = wrong_input(
        "dates seem to be day-first: {} fit only that way ({}) and {} only "
        "month-first, so the rest would be swapped.\n{}",
        day_first, first_of(tally.event(events::day_first)), month_first, plan_.day_first_advice);
  } else {
    wrong_input_ = judge_input(inputs_[input].name, counts_.back(), tally);
  }
}

std::optional<Error> Ledger::judge_input(std::string_view name, InputCounts counts,
                                         const Tally& tally) const {
  if (settings_.max_rejects || counts.rejected <= 10 || counts.rejected * 2 <= counts.rows)
    return std::nullopt;
  return wrong_input("{}: {} of its {} lines were rejected, {}", name, counts.rejected, counts.rows,
                     diagnosis(tally));
}

std::string Ledger::first_of(const Occurrence& occurrence) const {
  const Origin first = occurrence.first.value();
  std::string text = first.input == Origin::none
                         ? "first in a group's row"
                         : fmt::format("first at {}:{}", inputs_[first.input].name, first.line + 1);
  if (occurrence.blamed == no_slot) return text;
  return fmt::format("{}, where {} is {}", text, plan_.job.slots[occurrence.blamed].name,
                     occurrence.sample.empty() ? "empty" : in_quotes(occurrence.sample));
}

std::string Ledger::diagnosis(const Tally& tally) const {
  const Reason reason = commonest_rejection(tally);
  const Occurrence& most = tally[reason];
  return fmt::format("{} as {}, {}{}\n{}{}", most.count, name_of(reason), first_of(most),
                     most.blamed == no_slot ? ": " + in_quotes(most.sample) : "",
                     advice_on(reason, most.sample, plan_),
                     settings_.max_rejects ? "" : " To go on regardless, give --max-rejects 100%.");
}

std::optional<Error> Ledger::refusal(const Tally& total) const {
  const uint64_t rejected = total.rejected();
  if (wrong_input_ || rejected == 0) return wrong_input_;
  if (settings_.max_rejects) {
    if (!settings_.max_rejects->is_passed(rejected, total.read)) return std::nullopt;
    return wrong_input("{} of {} lines were rejected, which is past --max-rejects {}; {}", rejected,
                       total.read, settings_.max_rejects->text, diagnosis(total));
  }
  for (const auto& [input, later] : total.later_rejections) {
    const auto refusal =
        input == Origin::none
            ? judge_input("the job", {total.read + total.rows_added, rejected}, total)
            : judge_input(inputs_[input].name,
                          {counts_[input].rows, counts_[input].rejected + later}, total);
    if (refusal) return refusal;
  }
  // What was merged shares the fate of the rows that it was merged into.
  const uint64_t lost = rejected + (total.later_rejections.empty() ? 0 : total.merged);
  const uint64_t no_data =
      total.count(Reason::blank) + total.count(Reason::title) + total.count(Reason::header);
  if (lost + no_data < total.read + total.added()) return std::nullopt;
  return wrong_input("every line of data was rejected, {}", diagnosis(total));
}

std::string Ledger::summary(const Tally& total) const {
  std::string text =
      fmt::format("read {}{} = written {} + merged {} + dropped {} + rejected {}", total.read,
                  total.added() > 0 ? fmt::format(" + added {}", total.added()) : "",
                  total.written(), total.merged, total.dropped(), total.rejected());
  const size_t width = std::to_string(std::max(total.dropped(), total.rejected())).size();
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    if (total.count(reason) == 0) continue;
    text += fmt::format("\n  {:8} {:>{}} {:13} ", kind_of(reason), total.count(reason), width,
                        name_of(reason));
    text += total[reason].first ? first_of(total[reason]) : "cut by --top";
  }
  if (const Occurrence& spanning = total.event(events::spans_lines); spanning.count > 0) {
    text += fmt::format(
        "\n  note: {} lines within quotes, {}",
        spanning.count == 1 ? "1 record spans" : fmt::format("{} records span", spanning.count),
        first_of(spanning));
  }
  for (const Reason reason : {Reason::bad_encoding, Reason::bad_number}) {
    if (total[reason].count == 0 || refusal(total)) continue;
    const std::string advice = telling_advice(reason, total[reason].sample, plan_);
    if (!advice.empty()) text += fmt::format("\n  note: {}: {}", name_of(reason), advice);
  }
  for (const Note& note : notes_) {
    text +=
        fmt::format("\n  note: {}{}: {}", inputs_[note.first_input].name,
                    note.inputs > 1 ? fmt::format(" and {} more", note.inputs - 1) : "", note.text);
  }
  return text;
}

std::string Ledger::warning(const Tally& total) const {
  const Reason reason = commonest_rejection(total);
  const std::string advice = telling_advice(reason, total[reason].sample, plan_);
  return fmt::format("rejected {} of {} lines, {} as {}, {}{}", total.rejected(), total.read,
                     total[reason].count, name_of(reason), first_of(total[reason]),
                     advice.empty() ? "" : ". " + advice);
}

void check_balance(const Tally& total) {
  if (total.read + total.added() ==
      total.written() + total.merged + total.dropped() + total.rejected())
    return;
  throw failure("the account does not balance, which is a fault in mrclean; please report it: {}",
                report_json(total));
}

}  // namespace mrclean
