#include "cmd/session/misreadings.h"

#include "core/base/characters.h"
#include "core/profile/profile.h"

namespace mrclean {
namespace {

using Case = Reading::Case;

struct Counts {
  Counts(const Reading& reading, const Tally& tally)
      : values(tally.count(reading.counter(Reading::Count::values))),
        readable(tally.count(reading.counter(Reading::Count::readable))),
        only_this(tally.count(reading.counter(Reading::Count::only_this))),
        only_other(tally.event(reading.event(Case::only_other))),
        both(tally.event(reading.event(Case::both))),
        rejected(tally.event(reading.event(Case::rejected))) {}

  uint64_t values;
  uint64_t readable;
  uint64_t only_this;
  const Occurrence& only_other;
  const Occurrence& both;
  const Occurrence& rejected;
};

// A key is in doubt only where most of its values are of the kind.
bool is_judged(const Reading& reading, const Tally& tally) {
  const Counts seen(reading, tally);
  return !reading.is_only_key || 2 * (seen.readable + seen.only_other.count) > seen.values;
}

std::string prefix(const Reading& reading) {
  return reading.name.empty() ? "" : fmt::format("column {}: ", in_quotes(reading.name));
}

bool is_number(const std::string& text, char mark, const Dialect& dialect) {
  Decimal number;
  return (dialect.groups_digits ? parse_number : parse_decimal)(text, mark, number) ==
         NumberStatus::ok;
}

}  // namespace

std::string Misreadings::advice_on_dates(const std::string& sample) const {
  if (sample.find('/') == sample.npos)
    return R"(If the month comes first, read it by the pattern "%m.%d.%Y".)";
  return plan_.dialect.is_day_first
             ? R"(If the month comes first, leave out --day-first, or write time(x, "%m/%d/%Y").)"
             : plan_.day_first_advice;
}

std::string Misreadings::advice_on(Reason reason, const std::string& sample) const {
  const Dialect& dialect = plan_.dialect;
  if (sample.find('\0') != std::string::npos) {
    return "The text has NUL bytes. If it is UTF-16, give --encoding utf-16le or utf-16be.";
  }
  if (reason == Reason::bad_encoding) {
    return "The text is not UTF-8. Name its encoding, such as --encoding gb18030 or windows-1252.";
  }
  if (reason == Reason::bad_number &&
      is_number(sample, '.', dialect) != is_number(sample, ',', dialect)) {
    if (is_number(sample, ',', dialect))
      return "If the comma is a decimal point, give --decimal-comma.";
    if (dialect.decimal_mark == ',')
      return "The number has a decimal point; leave out --decimal-comma.";
    if (plan_.says_assumptions) return "The number has a decimal point; give --decimal-point.";
  }
  if (!plan_.says_assumptions) return {};
  const auto is_wide_digit = [](std::string_view digit) { return digit >= "０" && digit <= "９"; };
  if (is_wide_digit(first_characters(sample, 1)))
    return "The digits are full-width; normalize(x) makes them plain.";
  CivilTime time;
  Fit fit{};
  const bool is_time = parse_time(sample, {.is_day_first = dialect.is_day_first}, time, fit);
  if (reason == Reason::bad_time && fit == Fit::only_other) return advice_on_dates(sample);
  if (reason == Reason::bad_number && (is_time || fit != Fit::plain))
    return "Read a date with time(x).";
  return {};
}

std::optional<Error> Misreadings::judge(const Reading& reading, const Tally& tally) const {
  const Counts seen(reading, tally);
  const auto example = [&](const Occurrence& each) {
    const std::string place = each.first->input == Origin::none ? "such as" : locate_(each);
    return each.blamed != no_slot && each.first->input != Origin::none
               ? place
               : fmt::format("{}: {}", place, in_quotes(each.sample));
  };
  const bool is_time = reading.kind == ValueType::time;
  const Occurrence& other = seen.only_other;
  if (other.count > seen.only_this && is_time) {
    const bool reads_day_first =
        plan_.dialect.is_day_first || other.sample.find('/') == other.sample.npos;
    return wrong_input(
        "{}dates seem to be {}-first: {} fit only that way ({}) and {} only {}-first, so the rest "
        "would be swapped.\n{}",
        prefix(reading), reads_day_first ? "month" : "day", other.count, example(other),
        seen.only_this, reads_day_first ? "day" : "month", advice_on_dates(other.sample));
  }
  if (other.count > seen.only_this) {
    const bool has_commas = is_number(other.sample, ',', plan_.dialect);
    return wrong_input(
        "{}numbers seem to have a decimal {}: {} fit only that way ({}) and {} only a decimal "
        "{}.\nIf so, {} --decimal-{}.",
        prefix(reading), has_commas ? "comma" : "point", other.count, example(other),
        seen.only_this, has_commas ? "point" : "comma",
        !has_commas && plan_.dialect.decimal_mark == ',' ? "leave out --decimal-comma, and give"
                                                         : "give",
        has_commas ? "comma" : "point");
  }
  if (!is_time && seen.both.count > 0 && seen.only_this == 0) {
    return wrong_input(
        "{}the comma in {} numbers ({}) could part thousands or be a decimal mark, and no value "
        "tells which.\n"
        "Give --decimal-point if it parts thousands, or else --decimal-comma.",
        prefix(reading), seen.both.count, example(seen.both));
  }
  if (!settings_.max_rejects && seen.rejected.count > 0 && seen.values >= 2 && seen.readable == 0) {
    const Reason reason = is_time ? Reason::bad_time : Reason::bad_number;
    const std::string advice = advice_on(reason, seen.rejected.sample);
    return wrong_input(
        "{}none of its {} values could be read, so they are rejected as {}, {}\n{} To go on "
        "regardless, give --max-rejects 100%.",
        prefix(reading), seen.values, name_of(reason), example(seen.rejected),
        advice.empty() ? plan_.advice.at(reason) : advice);
  }
  return std::nullopt;
}

std::optional<Error> Misreadings::refusal(const Tally& tally) const {
  for (const Reading& reading : plan_.job.watch.readings) {
    if (std::optional<Error> error =
            is_judged(reading, tally) ? judge(reading, tally) : std::nullopt)
      return error;
  }
  return std::nullopt;
}

std::vector<std::string> Misreadings::assumptions(const Tally& tally) const {
  std::vector<std::string> notes;
  for (const Reading& reading : plan_.job.watch.readings) {
    if (reading.kind != ValueType::time || plan_.dialect.is_day_first || !is_judged(reading, tally))
      continue;
    const Counts seen(reading, tally);
    if (seen.both.count == 0 || seen.only_this > 0 ||
        (seen.only_other.count > 0 && !reading.name.empty()))
      continue;
    notes.push_back(prefix(reading) + "every date fits both ways, so month-first was assumed. " +
                    plan_.day_first_advice);
  }
  for (const auto& [name, seen] : plan_.job.watch.keys) {
    if (tally.count(seen + 1) == 0 || tally.count(seen + 1) == tally.count(seen)) continue;
    notes.push_back(fmt::format(
        "column {}: some keys have stray or no-break spaces, and so differ from those without. "
        "To mend them, give --trim or use squeeze().",
        in_quotes(name)));
  }
  return notes;
}

}  // namespace mrclean
