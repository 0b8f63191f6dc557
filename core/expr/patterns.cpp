#include <algorithm>
#include <array>

#include "core/expr/functions.h"

namespace mrclean::expr {

// The operations on a regular expression, which is compiled once.

namespace {

// What stands in place of a match: text, and then perhaps a group.
struct ReplacementPart {
  std::string text;
  std::optional<size_t> group;
};

std::vector<ReplacementPart> replacement_of(const Term& term, const Regex& regex) {
  const std::string& text = text_constant(term, "the replacement");
  std::vector<ReplacementPart> parts(1);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || !is_digit(text[i + 1])) {
      parts.back().text += text[i];
      i += text[i] == '\\' && text[i + 1] == '\\';
      continue;
    }
    parts.back().group = text[++i] - '0';
    if (parts.back().group > regex.group_count())
      throw Mistake(term.at, "the regular expression has no group {}", text[i]);
    parts.emplace_back();
  }
  return parts;
}

class Match final : public Node<bool> {
 public:
  explicit Match(Operands operands) : regex_(regex_of(operands[1])), texts_(as_text(operands[0])) {}

  Values<bool> evaluate(Evaluation& pass, Rows rows) const override {
    bool* matches = pass.scratch<bool>();
    regex_.test(texts_->evaluate(pass, rows).each(pass), rows, matches);
    return Values<bool>::by_row(matches);
  }

 private:
  Regex regex_;
  NodePtr<Field> texts_;
};

Term make_match(Operands operands) { return term_of(std::make_unique<Match>(operands)); }

Term make_extract(Operands operands) {
  const Regex regex = regex_of(operands[1]);
  const auto extract = [regex, wanted = std::min<size_t>(regex.group_count(), 1)](
                           RowContext, const Field& field) {
    std::array<std::string_view, 2> groups;
    const bool found = regex.find(field.text(), 0, std::span(groups).first(wanted + 1)) &&
                       groups[wanted].data() != nullptr;
    return found ? text_from(field, groups[wanted]) : Field(FieldKind::null);
  };
  return term_of(per_row(extract, as_text(operands[0])));
}

Term make_regex_replace(Operands operands) {
  const Regex regex = regex_of(operands[1]);
  std::vector<ReplacementPart> parts = replacement_of(operands[2], regex);
  const size_t count =
      1 + std::ranges::max_element(parts, {}, &ReplacementPart::group)->group.value_or(0);
  auto replace = [regex, parts = std::move(parts), count](RowContext context, const Field& field) {
    thread_local Bytes out;
    std::array<std::string_view, 10> groups;
    const char* done = field.data;
    out.clear();
    regex.for_each_match(field.text(), std::span(groups).first(count), [&] {
      out.append_padded({std::exchange(done, groups[0].end()), groups[0].data()});
      for (const auto& [text, group] : parts) {
        out.append(text);
        if (group && !groups[*group].empty()) out.append_padded(groups[*group]);
      }
      return out.size() <= record_limit;
    });
    if (done == field.data && out.empty()) return text_from(field, field.text());
    out.append_padded({done, field.text().end()});
    if (!has_room_for(context, out.size())) return Field(FieldKind::null);
    return Field(context.arena().copy(out.view()),
                 field.is_string() ? field.kind : FieldKind::text);
  };
  Term term = term_of(per_row(std::move(replace), as_text(operands[0])));
  term.added_bytes = bytes_added_by_replacing(operands[2]);
  return term;
}

[[noreturn]] Term refuse_list(Operands operands) {
  throw Mistake(operands[0].at,
                "extract_all gives a list, so it must be all that follows the = of --explode");
}

}  // namespace

Regex regex_of(const Term& term) {
  Regex regex(text_constant(term, "a regular expression"));
  if (regex.fault().empty()) return regex;
  throw Mistake(term.at, "this regular expression is not valid in RE2's syntax: {}", regex.fault());
}

const std::vector<Function> pattern_functions{
    {"~", "", 2, 2, make_match},
    {"extract", "text, \"regex\"", 2, 2, make_extract},
    {"extract_all", "text, \"regex\"", 2, 2, refuse_list},
    {"regex_replace", R"(text, "regex", "new")", 3, 3, make_regex_replace},
};

}  // namespace mrclean::expr
