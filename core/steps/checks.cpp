#include "core/steps/checks.h"

#include <algorithm>
#include <iterator>

#include "core/data/names.h"
#include "core/expr/mistake.h"
#include "core/expr/parser.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

// Returns the offset of the last colon outside quotes, or npos.
size_t find_colon(std::string_view text) {
  size_t colon = text.npos;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    // The apostrophe in "owner's id" opens no quote.
    const bool is_apostrophe = c == '\'' && at > 0 && is_letter(text[at - 1]);
    if (c == ':') {
      colon = at;
    } else if (c == '"' || c == '`' || (c == '\'' && !is_apostrophe)) {
      at = expr::find_closing_quote(text, at);
    }
  }
  return colon;
}

// Returns no_slot unless the term reads exactly one column.
Slot only_source_of(const expr::Term& term) {
  if (term.sources.empty()) return no_slot;
  const Slot first = term.sources.front();
  return std::ranges::count(term.sources, first) == std::ssize(term.sources) ? first : no_slot;
}

}  // namespace

void Checks::add(std::string_view argument, Schema& schema) {
  const size_t colon = find_colon(argument);
  if (colon == argument.npos) return add(std::string(trim(argument)), argument, 0, schema);
  const std::string name = plain_name(argument.substr(0, colon));
  if (name.empty())
    throw error_with_caret("the rule's name is missing; write NAME: EXPRESSION", argument, colon);
  add(name, argument, colon + 1, schema);
}

void Checks::add(const std::string& name, std::string_view text, size_t from, Schema& schema,
                 Slot blamed) try {
  expr::Parser parser(text, from, schema);
  expr::Term term = parser.expression();
  parser.expect_end();
  if (blamed == no_slot) blamed = only_source_of(term);
  std::vector<Rule>& rules = schema.audit().rules;
  const auto rule =
      static_cast<uint32_t>(std::ranges::find(rules, name, &Rule::name) - rules.begin());
  if (rule == rules.size()) rules.push_back({name, schema.audit().add_events(1)});
  checks_.push_back({as_condition(term), blamed, rule, rules[rule].broken});
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(text);
}

void Checks::apply(Batch& batch) const {
  const std::vector<Fault> faults = find_faults(batch);
  if (deferral_) {
    save(faults, *deferral_, batch);
  } else if (!faults.empty()) {
    reject(faults, batch);
  }
}

std::vector<Checks::Fault> Checks::find_faults(Batch& batch) const {
  std::vector<Fault> faults;
  if (earlier_faults_ != no_slot) {
    const Field* saved = batch.text(earlier_faults_);
    for (const Row row : batch.rows()) {
      for (size_t at = 0; at < saved[row].size; at += sizeof(Fault)) {
        faults.push_back(load<Fault>(saved[row].data + at));
        faults.back().row = row;
      }
    }
  }
  for (const Check& check : checks_) {
    expr::Evaluation pass(batch);
    const expr::Values<bool> holds = check.holds->evaluate(pass, batch.rows());
    const Verdict* failures = pass.verdicts();
    for (const Row row : batch.rows()) {
      if (failures != nullptr && failures[row].reason != Reason::none) [[unlikely]] {
        faults.push_back({row, check.rule, check.broken, failures[row]});
      } else if (!holds[row]) [[unlikely]] {
        faults.push_back({row, check.rule, check.broken, {Reason::check, check.blamed}});
      }
    }
  }
  std::ranges::stable_sort(faults, {}, &Fault::row);
  return faults;
}

void Checks::save(std::span<const Fault> faults, Deferral deferral, Batch& batch) {
  const Field yes(batch.arena().copy("1"), FieldKind::computed);
  const Field no(batch.arena().copy("0"), FieldKind::computed);
  Field* saved = batch.column(deferral.faults);
  Field* passes = batch.column(deferral.passes);
  char* out = batch.arena().room(faults.size_bytes());
  auto next = faults.begin();
  for (const Row row : batch.rows()) {
    const char* start = out;
    for (; next != faults.end() && next->row == row; ++next) out = store(out, *next);
    saved[row] = Field({start, out});
    passes[row] = out == start ? yes : no;
  }
  batch.arena().keep(out);
}

void Checks::reject(std::span<const Fault> faults, Batch& batch) {
  char* rules = batch.arena().array<char>(faults.size() * sizeof(uint32_t)).data();
  auto next = faults.begin();
  batch.sift([&](Row row) {
    if (next == faults.end() || next->row != row) return Verdict{};
    const auto first = next;
    const char* start = rules;
    for (; next != faults.end() && next->row == row; ++next) {
      const bool is_rule_counted = std::ranges::find(first, next, next->rule, &Fault::rule) != next;
      if (is_rule_counted) continue;
      rules = store(rules, next->rule);
      const Slot blamed = next->verdict.blamed;
      const std::string_view sample = blamed == no_slot ? "" : batch.field_of(blamed, row).text();
      batch.tally().events[next->broken].note(batch.origin(row), sample, blamed);
    }
    batch.set_failed(row, {start, rules});
    return first->verdict;
  });
}

}  // namespace mrclean
