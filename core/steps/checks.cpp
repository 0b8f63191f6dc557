#include "core/steps/checks.h"

#include <algorithm>
#include <iterator>

#include "core/data/names.h"
#include "core/expr/mistake.h"
#include "core/expr/parser.h"

namespace mrclean {
namespace {

// The last one that no quotes hold, or npos.
size_t find_colon(std::string_view text) {
  size_t colon = text.npos;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    // That of "owner's id" opens nothing.
    const bool is_apostrophe = c == '\'' && at > 0 && is_letter(text[at - 1]);
    if (quote != 0) {
      at += c == '\\' && quote != '`';
      if (c == quote) quote = 0;
    } else if (c == ':') {
      colon = at;
    } else if (c == '"' || c == '`' || (c == '\'' && !is_apostrophe)) {
      quote = c;
    }
  }
  return colon;
}

}  // namespace

void Checks::add(std::string_view argument, Schema& schema) {
  const size_t colon = find_colon(argument);
  const std::string name =
      colon == argument.npos ? std::string(trim(argument)) : plain_name(argument.substr(0, colon));
  if (name.empty() && colon != argument.npos)
    throw error_with_caret("the rule's name is missing; write NAME: EXPRESSION", argument, colon);
  add(name, argument, colon + 1, schema);
}

void Checks::add(const std::string& name, std::string_view text, size_t from, Schema& schema,
                 Slot blamed) try {
  expr::Parser parser(text, from, schema);
  expr::Term term = parser.expression();
  parser.expect_end();
  if (blamed == no_slot && !term.sources.empty() &&
      std::ranges::count(term.sources, term.sources[0]) == std::ssize(term.sources))
    blamed = term.sources[0];
  std::vector<Rule>& rules = schema.watch().rules;
  const auto rule =
      static_cast<uint32_t>(std::ranges::find(rules, name, &Rule::name) - rules.begin());
  if (rule == rules.size()) rules.push_back({name, schema.watch().add_events(1)});
  checks_.push_back({as_condition(term), blamed, rule, rules[rule].broken});
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(text);
}

void Checks::apply(Batch& batch) const {
  struct Fault {
    Row row;
    const Check* check;
    Verdict verdict;
  };
  std::vector<Fault> faults;
  for (const Check& check : checks_) {
    expr::Evaluation pass(batch);
    const expr::Values<bool> holds = check.holds->evaluate(pass, batch.rows());
    const Verdict* unread = pass.verdicts();
    for (const Row row : batch.rows()) {
      if (unread != nullptr && unread[row].reason != Reason::none) [[unlikely]] {
        faults.push_back({row, &check, unread[row]});
      } else if (!holds[row]) [[unlikely]] {
        faults.push_back({row, &check, {Reason::check, check.blamed}});
      }
    }
  }
  if (faults.empty()) return;

  std::ranges::stable_sort(faults, {}, &Fault::row);
  auto next = faults.begin();
  batch.sift([&](Row row) {
    if (next == faults.end() || next->row != row) return Verdict{};
    const auto first = next;
    char* out = batch.arena().array<char>(checks_.size() * sizeof(uint32_t)).data();
    const char* start = out;
    for (; next != faults.end() && next->row == row; ++next) {
      const auto is_same_rule = [&](const Fault& earlier) {
        return earlier.check->rule == next->check->rule;
      };
      if (std::any_of(first, next, is_same_rule)) continue;
      out = store(out, next->check->rule);
      Occurrence& broken = batch.tally().events[next->check->broken];
      const Slot blamed = next->verdict.blamed;
      broken.note(batch.origin(row), blamed == no_slot ? "" : batch.field_of(blamed, row).text(),
                  blamed);
    }
    batch.set_failed(row, {start, out});
    return first->verdict;
  });
}

}  // namespace mrclean
