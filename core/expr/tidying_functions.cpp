#include "core/base/respelling.h"
#include "core/expr/functions.h"

// The functions that respell a text.

namespace mrclean::expr {
namespace {

template <LetterCase wanted>
std::string_view with_case(std::string_view text, Arena& arena) {
  return in_case(wanted, text, arena);
}

std::string_view trimmed(std::string_view text, Arena& /*arena*/) { return trim_white_space(text); }

Term make_trim(Operands operands) {
  if (operands.size() == 1) return make_respelling<trimmed>(operands);
  std::u32string unwanted;
  std::string_view rest = text_constant(operands[1], "the characters to take off");
  while (!rest.empty()) unwanted += take_character(rest);
  const auto trim = [unwanted](RowContext, const Field& field) {
    return text_from(field, trim_characters(field.text(), [&](char32_t code) {
                       return unwanted.find(code) != unwanted.npos;
                     }));
  };
  return term_of(per_row(trim, as_text(operands[0])));
}

Term make_pad(Operands operands) {
  const std::string filler =
      operands.size() > 2 ? text_constant(operands[2], "the character to pad with") : "0";
  if (count_characters(filler) != 1) throw Mistake(operands[2].at, "pad with one character");
  constexpr int64_t guess_at_computed_width = 4096;
  int64_t usual_width = guess_at_computed_width;
  if (const auto width = number_constant(operands[1])) to_integer(*width, usual_width);
  NodePtr<Integer> widths = as_integer(
      operands[1], [](int64_t n) { return n >= 0 && n <= int64_t{record_limit}; },
      "the width must be a whole number from 0 to 16,777,216");
  const auto pad = [filler, type = operands[0].text_type()](RowContext context, const Field& field,
                                                            const Integer& width) {
    const auto count = static_cast<int64_t>(count_characters(field.text()));
    if (width.null || width.value <= count || type.is_null(field))
      return text_from(field, field.text());
    const size_t size = field.size + static_cast<size_t>(width.value - count) * filler.size();
    if (!has_room_for(context, size)) return Field(FieldKind::null);
    char* out = context.arena().room(size);
    for (int64_t i = count; i < width.value; ++i) out += filler.copy(out, filler.size());
    out += field.text().copy(out, field.size);
    return text_from(field, context.arena().keep(out));
  };
  Term term = term_of(per_row(pad, as_text(operands[0]), std::move(widths)));
  term.added_bytes = static_cast<size_t>(usual_width) * filler.size();
  return term;
}

}  // namespace

const std::vector<Function> tidying_functions{
    {"lower", "text", 1, 1, make_respelling<with_case<LetterCase::lower>>},
    {"normalize", "text", 1, 1, make_respelling<normal_form>},
    {"pad", "text, width[, \"c\"]", 2, 3, make_pad},
    {"squeeze", "text", 1, 1, make_respelling<squeezed>},
    {"title", "text", 1, 1, make_respelling<in_title_case>},
    {"trim", "text[, \"characters\"]", 1, 2, make_trim},
    {"upper", "text", 1, 1, make_respelling<with_case<LetterCase::upper>>},
};

}  // namespace mrclean::expr
