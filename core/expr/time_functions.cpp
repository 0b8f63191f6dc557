#include "core/expr/functions.h"
#include "core/value/time_arithmetic.h"
#include "core/value/time_zone.h"

namespace mrclean::expr {
namespace {

// Compiles a text constant, and puts a caret under it if that fails.
template <typename Compiled>
Compiled compiled(const Term& term, std::string_view what) {
  const std::string& text = text_constant(term, what);
  return at_offset(term.at, [&] { return Compiled(text); });
}

// A time keeps the name of its zone, such as EST, only until a step gathers rows. Without the name,
// nothing can choose between the two passes of a repeated hour.
bool has_lost_zone_name(const CivilTime& time) {
  return time.zone == Zone::unknown && time.zone_name == 0;
}

// The offset of a zone such as EST is not known, so clocks in two such zones cannot be compared.
bool have_different_zone_names(const CivilTime& a, const CivilTime& b) {
  return a.zone_name != b.zone_name && a.zone_name != 0 && b.zone_name != 0;
}

Term make_time(Operands operands) {
  std::vector<TimeReader> readers;
  for (const Term& pattern : operands.subspan(1))
    readers.push_back(compiled<TimeReader>(pattern, "a time pattern"));
  return term_of(readers.empty() ? as_time(operands[0]) : as_time(operands[0], std::move(readers)));
}

Term make_format_time(Operands operands) {
  NodePtr<Time> times = as_time(operands[0]);
  auto write = [writer = compiled<TimeWriter>(operands[1], "a time pattern"),
                source = first_source(operands[0])](RowContext context, const Time& time) {
    if (!time.null && !writer.can_write(time.value)) context.reject(Reason::bad_time, source);
    if (time.null) return Field(FieldKind::null);
    Arena& arena = context.arena();
    return Field(arena.keep(writer.write(arena.room(writer.longest()), time.value)));
  };
  return term_of(per_row(std::move(write), std::move(times)));
}

Term make_in_zone(Operands operands) {
  NodePtr<Time> times = as_time(operands[0]);
  const auto to = compiled<TimeZone>(operands[1], "a time zone");
  const auto from = operands.size() > 2
                        ? std::optional(compiled<TimeZone>(operands[2], "a time zone"))
                        : std::nullopt;
  const auto convert = [to, from, source = first_source(operands[0])](RowContext context,
                                                                      const Time& given) {
    // The result is built in place, since copying it would wait for the stores of its parts.
    Time time = given;
    if (time.null) return time;
    CivilTime& clock = time.value;
    const TimeZone::Instant instant = from && clock.zone != Zone::offset
                                          ? from->instant_of(clock)
                                          : TimeZone::Instant{clock.unix_seconds()};
    const bool has_no_instant = clock.zone == Zone::unknown &&
                                (!from || (instant.is_one_of_two && has_lost_zone_name(clock)));
    if (instant.is_one_of_two && !has_no_instant)
      ++context.pass.batch.tally().events[events::repeated_hour].count;
    time.null = has_no_instant || !to.show(instant.unix_seconds, clock);
    if (time.null) context.reject(Reason::bad_time, source);
    return time;
  };
  return term_of(per_row(convert, std::move(times)));
}

TimeUnit unit_of(const Term& term) {
  const std::string& name = text_constant(term, "the unit");
  std::vector<std::string> names;
  for (const TimeUnit& unit : time_units) {
    if (unit.name == name) return unit;
    names.emplace_back(unit.name);
  }
  throw Mistake(term.at, "{} is no unit; the units are {}", in_quotes(name), join(names, ", "));
}

Term make_add_time(Operands operands) {
  NodePtr<Time> times = as_time(operands[0]);
  const TimeUnit unit = unit_of(operands[2]);
  const std::optional<Decimal> constant_count = number_constant(operands[1]);
  if (constant_count && unit.months > 0 && normalized(*constant_count).scale > 0)
    throw Mistake(operands[1].at, "a count of months or years must be whole");
  const auto move = [unit, source = first_source(operands[1])](
                        RowContext context, const Time& given, const Number& count) {
    Time time = given;
    time.null |= count.null;
    if (time.null) return time;
    time.null = !add_units(count.value, unit, time.value);
    if (time.null) context.reject(Reason::out_of_range, source);
    return time;
  };
  return term_of(per_row(move, std::move(times), as_number(operands[1])));
}

Term make_time_between(Operands operands) {
  NodePtr<Time> starts = as_time(operands[0]);
  NodePtr<Time> ends = as_time(operands[1]);
  const auto count = [unit = unit_of(operands[2]), source = first_source(operands[1])](
                         RowContext context, const Time& from, const Time& to) {
    if (from.null || to.null) return Number{};
    if (have_different_zone_names(from.value, to.value)) {
      context.reject(Reason::bad_time, source);
      return Number{};
    }
    return Number{Decimal(whole_units_between(from.value, to.value, unit)), false};
  };
  return term_of(per_row(count, std::move(starts), std::move(ends)));
}

}  // namespace

const std::vector<Function> time_functions{
    {"add_time", "time, count, \"unit\"", 3, 3, make_add_time},
    {"format_time", "time, \"pattern\"", 2, 2, make_format_time},
    {"in_zone", R"(time, "zone"[, "from zone"])", 2, 3, make_in_zone},
    {"time", "text[, \"pattern\", ...]", 1, many, make_time},
    {"time_between", "time, time, \"unit\"", 3, 3, make_time_between},
};

}  // namespace mrclean::expr
