// A date such as 2/3/2024 and a number such as 2,288 can each be read in two ways. While a job
// runs, it counts for each column how many values fit only the way in force, only the other way, or
// both. Here those counts become a refusal where they speak against the way in force or leave it
// open, and a note where a guess has been acted on.

#include "cmd/session/misreadings.h"

#include <algorithm>

#include "cmd/session/side_table.h"
#include "cmd/session/value_advice.h"

namespace mrclean {

// The counts of one Reading.
struct Misreadings::Counts {
  Counts(const Plan& plan, size_t index, const Tally& tally)
      : Counts(plan.job.audit.readings[index], tally) {
    const auto source = plan.date_sources.find(index);
    is_joined = source != plan.date_sources.end();
    if (is_joined) table = source->second;
  }
  Counts(const Reading& of, const Tally& tally)
      : reading(of),
        values(tally.count(of.counter(Reading::Count::values))),
        readable(tally.count(of.counter(Reading::Count::readable))),
        only_this(tally.count(of.counter(Reading::Count::only_this))),
        day_first(tally.count(of.counter(Reading::Count::day_first))),
        only_day_first(tally.count(of.counter(Reading::Count::only_day_first))),
        only_other(tally.event(of.event(Reading::Case::only_other))),
        both(tally.event(of.event(Reading::Case::both))),
        open_century(tally.event(of.event(Reading::Case::open_century))),
        open_order(tally.event(of.event(Reading::Case::open_order))),
        rejected(tally.event(of.event(Reading::Case::rejected))) {}

  // A column that is only sorted by need not hold numbers or times, so it is judged only where most
  // of its values are such.
  bool is_judged() const {
    return !reading.is_only_key || 2 * (readable + only_other.count) > values;
  }
  bool is_open() const { return both.count > 0 && only_this == 0; }
  std::string prefix() const {
    return reading.name.empty() ? "" : fmt::format("column {}: ", in_quotes(reading.name));
  }

  const Reading& reading;
  uint64_t values;
  uint64_t readable;
  uint64_t only_this;
  uint64_t day_first;
  uint64_t only_day_first;
  const Occurrence& only_other;
  const Occurrence& both;
  const Occurrence& open_century;
  const Occurrence& open_order;
  const Occurrence& rejected;
  bool is_joined = false;
  const SideTable* table = nullptr;  // that its dates come from, if that is one table
};

std::string Misreadings::advice_on(Reason reason, const std::string& sample) const {
  return advice_on_value(reason, sample, plan_);
}

std::string Misreadings::example(const Occurrence& each) const {
  if (each.first->input == Origin::none) return fmt::format("such as {}", in_quotes(each.sample));
  return each.blamed != no_slot ? locate_(each)
                                : fmt::format("{}: {}", locate_(each), in_quotes(each.sample));
}

std::optional<Error> Misreadings::judge_times(const Counts& seen) const {
  if (const Occurrence& other = seen.only_other; other.count > seen.only_this) {
    const bool is_day_first = is_only_day_first(other.sample);
    return wrong_input(
        "{}dates seem to be {}-first: {} fit only that way ({}) and {} only {}-first, so the rest "
        "would be swapped.\n{}",
        seen.prefix(), is_day_first ? "day" : "month", other.count, example(other), seen.only_this,
        is_day_first ? "month" : "day", advice_on_order(other.sample, plan_));
  }
  if (seen.both.count > 0 && seen.only_day_first > 0 && seen.only_day_first == seen.only_this) {
    return wrong_input(
        "{}its dates are day-first where the first rows show their order, but {} others ({}) "
        "would be read month-first.\n{}",
        seen.prefix(), seen.both.count, example(seen.both),
        advice_for_day_first(seen.both.sample, plan_));
  }
  const Plan& source = seen.table != nullptr ? seen.table->plan : plan_;
  if (source.mixes_date_orders && seen.is_open() && seen.day_first == 0) {
    return wrong_input(
        "{}its dates fit both ways ({}), and other columns have dates in each order.\n{}",
        seen.prefix(), example(seen.both), advice_on_either_order(seen.both.sample));
  }
  // A task rewrites its dates, so a wrong guess among three orders could not be undone.
  if (!plan_.says_assumptions && seen.is_open() && has_short_year(seen.both.sample)) {
    return wrong_input("{}its years have two digits, and no date shows their order ({}).\n{}",
                       seen.prefix(), example(seen.both), advice_on_any_order(seen.both.sample));
  }
  if (seen.open_order.count > 0) {
    return wrong_input(
        "{}other dates are day-first, but {} with a year of two digits ({}) could be in any "
        "order.\n{}",
        seen.prefix(), seen.open_order.count, example(seen.open_order),
        advice_on_open_order(seen.open_order.sample, plan_));
  }
  if (seen.open_century.count > 0) {
    return wrong_input(
        "{}{} {} of two digits ({}) could be of either century.\n"
        "Give the first of the hundred years to use: with --first-year 1930, 55 is 1955, and with "
        "--first-year 1970 it is 2055.",
        seen.prefix(), seen.open_century.count, seen.open_century.count == 1 ? "year" : "years",
        example(seen.open_century));
  }
  return std::nullopt;
}

std::optional<Error> Misreadings::judge_numbers(const Counts& seen) const {
  // Under --decimal-point, a value such as 4,6 is simply no number: it may be a list.
  const bool is_point_given = plan_.dialect.is_mark_given && plan_.dialect.decimal_mark == '.';
  if (const Occurrence& other = seen.only_other; other.count > seen.only_this && !is_point_given) {
    const bool has_commas = is_only_with_comma(other.sample, plan_.dialect);
    return wrong_input(
        "{}numbers seem to have a decimal {}: {} fit only that way ({}) and {} only a decimal "
        "{}.\n{}",
        seen.prefix(), has_commas ? "comma" : "point", other.count, example(other), seen.only_this,
        has_commas ? "point" : "comma", advice_on_mark(other.sample, plan_));
  }
  if (seen.is_open()) {
    const bool has_comma = seen.both.sample.find(',') != std::string::npos;
    return wrong_input(
        "{}the {} in {} numbers ({}) could part thousands or be a decimal mark, and no value "
        "tells which.\n{}",
        seen.prefix(), has_comma ? "comma" : "point", seen.both.count, example(seen.both),
        advice_on_open_mark(has_comma));
  }
  return std::nullopt;
}

std::optional<Error> Misreadings::judge_rejected(const Counts& seen) const {
  if (settings_.max_rejects || seen.rejected.count == 0 || seen.values < 2 || seen.readable > 0)
    return std::nullopt;
  const Reason reason =
      seen.reading.kind == ValueType::time ? Reason::bad_time : Reason::bad_number;
  const std::string advice = advice_on(reason, seen.rejected.sample);
  return wrong_input(
      "{}none of its {} values could be read, so they are rejected as {}, {}\n{} To go on "
      "regardless, give --max-rejects 100%.",
      seen.prefix(), seen.values, name_of(reason), example(seen.rejected),
      advice.empty() ? plan_.advice.at(reason) : advice);
}

std::optional<Error> Misreadings::refusal(const Tally& tally) const {
  for (size_t index = 0; index < plan_.job.audit.readings.size(); ++index) {
    const Counts seen(plan_, index, tally);
    if (!seen.is_judged()) continue;
    std::optional<Error> error =
        seen.reading.kind == ValueType::time ? judge_times(seen) : judge_numbers(seen);
    if (!error) error = judge_rejected(seen);
    if (error) return error;
  }
  for (const auto& [name, taken_for_null] : plan_.job.audit.codes) {
    const Occurrence& taken = tally.event(taken_for_null);
    if (taken.count == 0) continue;
    return wrong_input(
        "column {}: its values are codes of two letters, so NA may be one too, such as Namibia's "
        "({}).\nGive --null '' if it is, or --null NA if it means no value.",
        in_quotes(name), example(taken));
  }
  return std::nullopt;
}

std::vector<std::string> Misreadings::input_assumptions(const Tally& tally) const {
  return assumptions(tally, /*includes_tables=*/false);
}

std::vector<std::string> Misreadings::job_assumptions(const Tally& total) const {
  return assumptions(total, /*includes_tables=*/true);
}

// It is empty if the order of the dates was no guess.
std::string Misreadings::note_on_order(const Counts& seen) const {
  if (seen.reading.kind != ValueType::time || plan_.dialect.is_day_first || !seen.is_judged()) {
    return {};
  }
  if (seen.day_first > 0) {
    return seen.prefix() + "its dates were taken to be day-first, by the first rows.";
  }
  if (seen.is_open() && (seen.only_other.count == 0 || seen.reading.name.empty())) {
    return seen.prefix() + "every date fits both ways, so month-first was assumed. " +
           advice_for_day_first(seen.both.sample, plan_);
  }
  return {};
}

std::vector<std::string> Misreadings::assumptions(const Tally& tally, bool includes_tables) const {
  std::vector<std::string> notes;
  for (size_t index = 0; index < plan_.job.audit.readings.size(); ++index) {
    const Counts seen(plan_, index, tally);
    if (seen.is_joined && !includes_tables) continue;
    std::string note = note_on_order(seen);
    if (note.empty()) continue;
    if (seen.table != nullptr) note = message("{}: {}", seen.table->name, Lines{note});
    // A column and its copies may have the same name.
    if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  }
  for (const auto& [name, seen] : plan_.job.audit.keys) {
    const uint64_t keys = tally.count(seen);
    const uint64_t oddly_spaced = tally.count(seen + 1);
    if (oddly_spaced == 0 || oddly_spaced == keys) continue;
    notes.push_back(fmt::format(
        "column {}: some keys have stray or no-break spaces, and so differ from those without. "
        "To mend them, give --trim or use squeeze().",
        in_quotes(name)));
  }
  return notes;
}

}  // namespace mrclean
