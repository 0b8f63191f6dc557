#include <algorithm>
#include <array>

#include "core/expr/functions.h"

// The operations on a regular expression, which is compiled once.

namespace mrclean::expr {
namespace {

// A replacement is a list of these. Each is plain text, and then perhaps a group of the match.
struct ReplacementPart {
  std::string text;
  std::optional<size_t> group;
};

// Takes the number of a group off the text after a dollar. If the pattern has no group 12, then
// $12 is group 1 and the digit 2.
std::optional<size_t> take_group_number(std::string_view& text, const Regex& regex) {
  std::optional<size_t> group;
  while (!text.empty() && is_digit(text.front()) && group != 0) {
    const size_t longer = group.value_or(0) * 10 + static_cast<size_t>(text.front() - '0');
    if (longer > regex.group_count()) break;
    group = longer;
    text.remove_prefix(1);
  }
  return group;
}

std::optional<size_t> group_in_braces(std::string_view inside, const Regex& regex) {
  for (const auto& [group, name] : regex.group_names()) {
    if (name == inside) return static_cast<size_t>(group);
  }
  const std::optional<size_t> group = take_group_number(inside, regex);
  return inside.empty() ? group : std::nullopt;
}

// Takes $1, ${1} or ${name} off the text, if the pattern has that group.
std::optional<size_t> take_dollar_group(std::string_view& text, const Regex& regex) {
  const bool is_price = text.starts_with("$0.") && text.size() > 3 && is_digit(text[3]);
  if (!text.starts_with('$') || is_price) return std::nullopt;
  std::string_view rest = text.substr(1);
  std::optional<size_t> group;
  if (const size_t end = rest.starts_with('{') ? rest.find('}') : rest.npos; end != rest.npos) {
    group = group_in_braces(rest.substr(1, end - 1), regex);
    rest.remove_prefix(end + 1);
  } else {
    group = take_group_number(rest, regex);
  }
  if (group) text = rest;
  return group;
}

std::vector<ReplacementPart> replacement_of(const Term& term, const Regex& regex) {
  std::vector<ReplacementPart> parts(1);
  for (std::string_view rest = text_constant(term, "the replacement"); !rest.empty();) {
    std::optional<size_t> group = take_dollar_group(rest, regex);
    if (!group && rest.size() > 1 && rest[0] == '\\' && is_digit(rest[1])) {
      group = rest[1] - '0';
      if (group > regex.group_count())
        throw Mistake(term.at, "the regular expression has no group {}", rest[1]);
      rest.remove_prefix(2);
    }
    if (group) {
      parts.back().group = group;
      parts.emplace_back();
      continue;
    }
    if (rest.starts_with("\\\\") || rest.starts_with("\\$")) rest.remove_prefix(1);
    parts.back().text += rest.front();
    rest.remove_prefix(1);
  }
  return parts;
}

class MatchNode final : public Node<bool> {
 public:
  explicit MatchNode(Operands operands)
      : regex_(regex_of(operands[1])), texts_(as_text(operands[0])) {}

  Values<bool> evaluate(Evaluation& pass, Rows rows) const override {
    bool* matches = pass.scratch<bool>();
    regex_.test(texts_->evaluate(pass, rows).each(pass), rows, matches);
    return Values<bool>::by_row(matches);
  }

 private:
  Regex regex_;
  NodePtr<Field> texts_;
};

Term make_match(Operands operands) { return term_of(std::make_unique<MatchNode>(operands)); }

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
  const size_t group_count =
      1 + std::ranges::max_element(parts, {}, &ReplacementPart::group)->group.value_or(0);
  std::string inserted;
  for (const ReplacementPart& part : parts) inserted += part.text;
  auto replace = [regex, parts = std::move(parts), group_count, inserted](RowContext context,
                                                                          const Field& field) {
    thread_local Bytes out;
    const std::span groups = context.arena().array<std::string_view>(group_count);
    const char* done = field.data;  // the text before this has gone to `out`
    out.clear();
    regex.for_each_match(field.text(), groups, [&] {
      out.append_padded({done, groups[0].data()});
      done = groups[0].end();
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
                 field.is_string() ? kind_with(inserted, field.kind) : FieldKind::text);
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
