#include <algorithm>

#include "core/data/names.h"
#include "core/expr/functions.h"
#include "core/expr/named_list.h"
#include "core/expr/parser.h"
#include "core/json/json_text.h"
#include "core/steps/explode.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

using expr::Mistake;
using expr::Term;

// Leaves only arrays and nulls in the slot. A table's column may hold an array as text.
std::unique_ptr<Step> keep_arrays(Slot slot, Slot blamed, ParseJson parse_json) {
  return make_step([slot, blamed, parse = std::move(parse_json)](Batch& batch) {
    Field* lists = batch.column(slot);
    batch.sift([&](Row row) {
      Field& list = lists[row];
      if (batch.type(slot).is_null(list)) list = Field();
      if (list.size == 0) return Verdict{};
      const Field json = list.is_string() ? parse(list.text(), batch.arena()) : list;
      if (!is_json_container(json) || *json.data != '[') return Verdict{Reason::bad_json, blamed};
      list = json;
      return Verdict{};
    });
  });
}

// Whether the next tokens are a call of that name with two operands.
bool is_list_function(const expr::TokenReader& tokens, std::string_view name) {
  if (!tokens.peek().is(name) || !tokens.peek(1).is("(")) return false;
  size_t commas = 0;
  size_t depth = 1;
  for (size_t ahead = 2; depth > 0 && tokens.peek(ahead).kind != expr::Token::Kind::end; ++ahead) {
    const expr::Token& token = tokens.peek(ahead);
    if (depth == 1 && token.is(",")) ++commas;
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
  }
  return commas == 1;
}

// Compiles the items of an --explode into its lists, and the steps that compute them.
class ListBinder {
 public:
  ListBinder(Schema& schema, const ParseJson& parse_json)
      : schema_(schema), parse_json_(parse_json) {}

  // Each of the columns is replaced by its items.
  void add_columns(std::string_view argument, std::span<const std::string_view> items) {
    for (const auto& [column, item] :
         schema_.without_repeats(schema_.find_items(argument, items))) {
      Term term = expr::column_term(column.slot, schema_);
      term.at = static_cast<size_t>(item.data() - argument.data());
      add_array(column, term);
    }
  }

  void add_named(std::string_view argument, const expr::NamedItem& item) {
    expr::Parser parser(argument.substr(0, item.end), item.expression, schema_);
    const Column target{item.name, no_slot};
    const bool splits = is_list_function(parser, "split");
    if (!splits && !is_list_function(parser, "extract_all")) {
      Term term = parser.expression();
      parser.expect_end();
      return add_array(target, term);
    }
    std::vector<Term> operands;
    parser.take();
    parser.append_list(operands);
    parser.expect_end();
    if (splits && operands[1].literal == "") {
      throw Mistake(operands[1].at,
                    "the separator is empty; extract_all(s, \".\") gives each character");
    }
    ExplodedList list{target, store(operands[0])};
    if (splits) {
      list.separator = store(operands[1]);
    } else {
      list.regex = expr::regex_of(operands[1]);
    }
    add(std::move(list), item.begin);
  }

  ExplodedLists finish() && {
    // Each new row gets a copy of the object that holds a nested target. Were the array still in
    // it, that would take quadratic time.
    for (ExplodedList& list : lists_) {
      if (!schema_.is_nested(list.target.name)) continue;
      Term null = expr::literal_term(ValueType::null, "");
      steps_.push_back(store_term(null, schema_.set(list.target.name)));
      list.target.slot = no_slot;
    }
    return {std::move(lists_), in_turn(std::move(steps_))};
  }

 private:
  Slot store(Term& term) {
    const Slot slot = schema_.add_slot({}, column_type(term.type));
    schema_.use(slot);
    steps_.push_back(store_term(term, slot));
    return slot;
  }

  void add_array(const Column& target, Term& term) {
    if (column_type(term.type) != ValueType::field) {
      throw Mistake(
          term.at,
          "this is no list; give a JSON array, split(s, separator) or extract_all(s, \"regex\")");
    }
    ExplodedList list{.target = target, .list = store(term), .source = term.source_type};
    const Slot blamed = term.sources.empty() ? no_slot : term.sources.front();
    steps_.push_back(keep_arrays(list.list, blamed, parse_json_));
    add(std::move(list), term.at);
  }

  void add(ExplodedList list, size_t at) {
    const auto is_same = [&](const ExplodedList& other) {
      return other.target.name == list.target.name;
    };
    if (std::ranges::any_of(lists_, is_same))
      throw Mistake(at, "two lists go into {}; name another column", in_quotes(list.target.name));
    lists_.push_back(std::move(list));
  }

  Schema& schema_;
  const ParseJson& parse_json_;
  std::vector<ExplodedList> lists_;
  std::vector<std::unique_ptr<Step>> steps_;
};

}  // namespace

ExplodedLists compute_lists(std::string_view argument, Schema& schema,
                            const ParseJson& parse_json) try {
  ListBinder binder(schema, parse_json);
  std::vector<std::string_view> columns;  // the items since the last named one
  for (const expr::NamedItem& item : expr::split_named_list(argument)) {
    if (!item.name.empty()) {
      binder.add_columns(argument, std::exchange(columns, {}));
      binder.add_named(argument, item);
      continue;
    }
    const std::string_view text = trim(argument.substr(item.begin, item.end - item.begin));
    const bool is_call = find_outside_backquotes(text, '(') != text.npos && !schema.has(text);
    if (text.empty() || item.expression != item.begin || is_call)
      throw Mistake(item.begin, "the column for the items is missing; write name=LIST");
    columns.push_back(text);
  }
  binder.add_columns(argument, columns);
  schema.refuse_late_keys_under_all();
  return std::move(binder).finish();
} catch (const Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
