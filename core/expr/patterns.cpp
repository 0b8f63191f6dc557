#include <re2/re2.h>

#include <array>

#include "core/expr/functions.h"

// The operations that compile a constant pattern once: regular expressions and time patterns.
namespace mrclean::expr {
namespace {

std::unique_ptr<const RE2> regex_of(const Term& term) {
  auto regex = std::make_unique<const RE2>(text_constant(term, "a regular expression"), RE2::Quiet);
  if (!regex->ok()) {
    throw Mistake(term.at, "this regular expression is not valid in RE2's syntax: {}",
                  regex->error());
  }
  return regex;
}

template <typename Compiled>
Compiled time_pattern_of(const Term& term) {
  const std::string& pattern = text_constant(term, "a time pattern");
  return at_offset(term.at, [&] { return Compiled(pattern); });
}

Term make_match(Operands operands) {
  auto matches = [regex = regex_of(operands[1])](RowContext, const Field& field) {
    return regex->Match({field.data, field.size}, 0, field.size, RE2::UNANCHORED, nullptr, 0);
  };
  return term_of(per_row(std::move(matches), as_text(operands[0])));
}

Term make_extract(Operands operands) {
  auto extract = [regex = regex_of(operands[1])](RowContext, const Field& field) {
    std::array<re2::StringPiece, 2> groups;
    const int count = regex->NumberOfCapturingGroups() > 0 ? 2 : 1;
    const re2::StringPiece& wanted = groups[static_cast<size_t>(count - 1)];
    const bool found = regex->Match({field.data, field.size}, 0, field.size, RE2::UNANCHORED,
                                    groups.data(), count) &&
                       wanted.data() != nullptr;
    return found ? Field({wanted.data(), wanted.size()},
                         field.is_string() ? field.kind : FieldKind::text)
                 : Field(FieldKind::null);
  };
  return term_of(per_row(std::move(extract), as_text(operands[0])));
}

Term make_time(Operands operands) {
  if (operands.size() == 1) return term_of(as_time(operands[0]));
  return term_of(as_time(operands[0], time_pattern_of<TimeReader>(operands[1])));
}

Term make_format_time(Operands operands) {
  NodePtr<Time> times = as_time(operands[0]);
  auto write = [writer = time_pattern_of<TimeWriter>(operands[1])](RowContext context,
                                                                   const Time& time) {
    if (time.null) return Field(FieldKind::null);
    Arena& arena = context.arena();
    return Field(arena.keep(writer.write(arena.room(writer.longest()), time.value)));
  };
  return term_of(per_row(std::move(write), std::move(times)));
}

}  // namespace

const std::vector<Function> pattern_functions{
    {"~", "", 2, 2, make_match},
    {"extract", "text, \"regex\"", 2, 2, make_extract},
    {"format_time", "time, \"pattern\"", 2, 2, make_format_time},
    {"time", "text[, \"pattern\"]", 1, 2, make_time},
};

}  // namespace mrclean::expr
