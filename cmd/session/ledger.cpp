#include "cmd/session/ledger.h"

#include <algorithm>

#include "cmd/session/doubted_totals.h"
#include "core/data/advice.h"
#include "formats/json/account.h"

namespace mrclean {
namespace {

std::string general_advice(Reason reason, const Plan& plan) {
  if (const auto own = plan.advice.find(reason); own != plan.advice.end()) return own->second;
  const std::string_view usual = advice_for(reason).for_task;
  return std::string(usual.empty() ? "Is it the right file?" : usual);
}

// The lines that were dropped because they are not rows of the table.
uint64_t lines_without_data(const Tally& tally) {
  uint64_t lines = 0;
  for (const Reason reason :
       {Reason::blank, Reason::title, Reason::header, Reason::comment, Reason::footer}) {
    lines += tally.count(reason);
  }
  return lines;
}

}  // namespace

void Ledger::add_note(const std::string& text, size_t input) {
  constexpr size_t most_notes = 10;
  const auto same = std::ranges::find(notes_, text, &Note::text);
  if (same != notes_.end()) {
    ++same->inputs;
  } else if (notes_.size() < most_notes) {
    notes_.push_back({text, input, 1});
  }
}

void Ledger::judge_totals(size_t input, const Tally& tally) {
  for (auto [which, line, label, advice] : doubted_totals(tally, plan_.skip_last)) {
    if (inputs_.size() > 1) {
      advice +=
          " Every input would lose as many rows, so if only some have such a row, give "
          "--keep-totals and drop it with --where.";
    }
    if (!plan_.aggregates) {
      add_note(fmt::format("its {} row begins with {}, and was read as data. {}", which,
                           in_quotes(label), advice),
               input);
    } else if (!wrong_input_) {
      wrong_input_ =
          wrong_input("{}:{}: the {} row begins with {}, so it may sum up the others.\n{}",
                      inputs_[input].name, line, which, in_quotes(label), advice);
    }
  }
}

// Even a few rows that are not UTF-8 are seldom dirt. They are usually the rows with accents, in a
// file of another encoding.
std::optional<Error> Ledger::judge_encoding(const Tally& tally) const {
  const Occurrence& rows = tally[Reason::bad_encoding];
  if (!plan_.says_assumptions || rows.count == 0 || settings_.max_rejects ||
      !settings_.encoding.empty())
    return std::nullopt;
  return wrong_input(
      "{} cannot be read, {}: {}\n{} To reject such records and go on, give --encoding utf-8.",
      rows.count == 1 ? "1 record" : fmt::format("{} records", rows.count), first_of(rows),
      in_quotes(rows.sample), particular_advice(Reason::bad_encoding, tally));
}

std::string Ledger::particular_advice(Reason reason, const Tally& tally) const {
  const Occurrence& rows = tally[reason];
  if (reason == Reason::bad_json && rows.blamed != no_slot)
    return R"(--explode needs a JSON array there; for other text, write split(x, ","). )"
           R"(For json(), try(json(x, "a")) gives null where the text is no JSON.)";
  if (reason == Reason::bad_quote && plan_.says_assumptions &&
      tally.event(events::escaped_quote).count > 0)
    return R"(If \" stands for a quote, give --escaped-quotes for Spark's CSV, or --backslash for MySQL's.)";
  return misreadings_.advice_on(reason, rows.sample);
}

void Ledger::on_input(size_t input, const Tally& tally, std::span<const std::string> notes) {
  for (const std::string& note : notes) add_note(note, input);
  counts_.push_back({tally.read + tally.rows_added, tally.rejected()});
  for (const std::string& note : misreadings_.input_assumptions(tally)) add_note(note, input);
  if (!wrong_input_) wrong_input_ = judge_encoding(tally);
  if (!wrong_input_) wrong_input_ = misreadings_.refusal(tally);
  if (!wrong_input_) wrong_input_ = judge_input(inputs_[input].name, counts_.back(), tally);
  judge_totals(input, tally);
}

void Ledger::check_names(const Tally& total) const {
  for (const auto& [seen, complaint] : plan_.job.audit.nested_names) {
    const uint64_t rows = total.count(seen);
    const uint64_t rows_with_name = total.count(seen + 1);
    if (rows > 0 && rows_with_name == 0) throw usage_error("{}", complaint);
  }
}

std::optional<Error> Ledger::judge_input(std::string_view name, InputCounts counts,
                                         const Tally& tally) const {
  // Without --max-rejects, an input is taken for a wrong file if most of it is rejected.
  constexpr uint64_t always_tolerated = 10;
  const bool is_mostly_rejected =
      counts.rejected > always_tolerated && counts.rejected * 2 > counts.rows;
  if (settings_.max_rejects || !is_mostly_rejected) return std::nullopt;
  return wrong_input("{}: {} of its {} lines were rejected, {}", name, counts.rejected, counts.rows,
                     diagnosis(tally));
}

std::string Ledger::first_of(const Occurrence& occurrence) const {
  const Origin first = occurrence.first.value();
  std::string text = first.input == Origin::none
                         ? "first in a group's row"
                         : message("first at {}:{}", inputs_[first.input].name, first.line + 1);
  if (occurrence.blamed == no_slot) return text;
  return message("{}, where {} is {}", text, plan_.job.slots[occurrence.blamed].name,
                 occurrence.sample.empty() ? "empty" : in_quotes(occurrence.sample));
}

Lines Ledger::diagnosis(const Tally& tally) const {
  const Reason reason = tally.commonest_rejection();
  const Occurrence& most = tally[reason];
  const std::string advice = particular_advice(reason, tally);
  return {message("{} as {}, {}{}\n{}{}", most.count, name_of(reason), first_of(most),
                  most.blamed == no_slot ? ": " + in_quotes(most.sample) : "",
                  advice.empty() ? general_advice(reason, plan_) : advice,
                  settings_.max_rejects ? "" : " To go on regardless, give --max-rejects 100%.")};
}

std::optional<Error> Ledger::refusal(const Tally& total) const {
  const uint64_t rejected = total.rejected();
  if (wrong_input_) return wrong_input_;
  if (std::optional<Error> misread = misreadings_.refusal(total)) return misread;
  if (rejected == 0) return std::nullopt;
  if (settings_.max_rejects) {
    if (!settings_.max_rejects->is_exceeded(rejected, total.read + total.rows_added))
      return std::nullopt;
    return wrong_input("{} of {} lines were rejected, which is past --max-rejects {}; {}", rejected,
                       total.read + total.rows_added, settings_.max_rejects->text,
                       diagnosis(total));
  }
  // Rows that were rejected after they had been gathered count against their inputs too.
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
  if (lost + lines_without_data(total) < total.read + total.added()) return std::nullopt;
  return wrong_input("every line of data was rejected, {}", diagnosis(total));
}

std::optional<Error> Ledger::final_refusal(const Tally& total) const {
  if (std::optional<Error> error = refusal(total)) return error;
  if (total.rows_out < settings_.min_rows.value_or(0)) {
    return wrong_input("the result has {} {}, which is fewer than --min-rows {}", total.rows_out,
                       total.rows_out == 1 ? "row" : "rows", *settings_.min_rows);
  }
  const bool is_failed_export = plan_.needs_header && total.read <= total.count(Reason::blank);
  if (settings_.min_rows || !is_failed_export || !replaces_data) return std::nullopt;
  return wrong_input(
      "the input is empty, without even a header, as a failed export is. So {} was left as it is.\n"
      "To replace it all the same, give --min-rows 0.",
      settings_.output);
}

void check_balance(const Tally& total) {
  if (total.read + total.added() ==
      total.written() + total.merged + total.dropped() + total.rejected())
    return;
  throw failure("the account does not balance, which is a fault in mrclean; please report it: {}",
                report_json(total));
}

}  // namespace mrclean
