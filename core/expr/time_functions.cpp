#include "core/expr/functions.h"
#include "core/value/time_zone.h"

namespace mrclean::expr {
namespace {

template <typename Compiled>
Compiled compiled(const Term& term, std::string_view what) {
  const std::string& text = text_constant(term, what);
  return at_offset(term.at, [&] { return Compiled(text); });
}

Slot only_source(const Term& term) { return term.sources.empty() ? no_slot : term.sources.front(); }

Term make_time(Operands operands) {
  std::vector<TimeReader> readers;
  for (const Term& pattern : operands.subspan(1))
    readers.push_back(compiled<TimeReader>(pattern, "a time pattern"));
  return term_of(readers.empty() ? as_time(operands[0]) : as_time(operands[0], std::move(readers)));
}

Term make_format_time(Operands operands) {
  NodePtr<Time> times = as_time(operands[0]);
  auto write = [writer = compiled<TimeWriter>(operands[1], "a time pattern"),
                source = only_source(operands[0])](RowContext context, const Time& time) {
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
  const auto convert = [to, from, source = only_source(operands[0])](RowContext context,
                                                                     const Time& given) {
    // The result is built in place, since copying it would wait for the stores of its parts.
    Time time = given;
    if (time.null) return time;
    CivilTime& clock = time.value;
    const bool is_placed = from && clock.zone != Zone::offset;
    time.null = (clock.zone == Zone::unknown && !from) ||
                !to.show(is_placed ? from->unix_seconds(clock) : clock.unix_seconds(), clock);
    if (time.null) context.reject(Reason::bad_time, source);
    return time;
  };
  return term_of(per_row(convert, std::move(times)));
}

}  // namespace

const std::vector<Function> time_functions{
    {"format_time", "time, \"pattern\"", 2, 2, make_format_time},
    {"in_zone", R"(time, "zone"[, "from zone"])", 2, 3, make_in_zone},
    {"time", "text[, \"pattern\", ...]", 1, many, make_time},
};

}  // namespace mrclean::expr
