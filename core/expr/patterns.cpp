#include <re2/re2.h>

#include <array>

#include "core/expr/functions.h"

// The operations on a regular expression, which is compiled once.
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

}  // namespace

const std::vector<Function> pattern_functions{
    {"~", "", 2, 2, make_match},
    {"extract", "text, \"regex\"", 2, 2, make_extract},
};

}  // namespace mrclean::expr
