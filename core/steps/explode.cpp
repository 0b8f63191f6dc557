#include "core/steps/explode.h"

#include <algorithm>
#include <array>

#include "core/data/names.h"
#include "core/expr/functions.h"
#include "core/expr/parser.h"
#include "core/steps/row_steps.h"
#include "core/value/json_text.h"

namespace mrclean {
namespace {

using expr::Mistake;
using expr::Term;

// Fills batches with the rows that are made of another batch's, and passes them on.
class Offspring {
 public:
  Offspring(Batch& parents, Downstream& next, const Slots& carried, Slot item)
      : parents_(parents),
        next_(next),
        out_(next.spare_batch()),
        pending_(parents.pending_discards()),
        items_(out_.column(item)) {
    out_.clear();  // a failed chunk leaves its rows behind
    for (const Slot slot : carried) columns_.emplace_back(parents.text(slot), out_.column(slot));
  }

  Arena& arena() { return out_.arena(); }

  void begin(Row row) {
    pass_discards(row_ = row);
    row_size_ = parents_.record(row).size;
    for (const auto& [from, to] : columns_) row_size_ += from[row].size;
    count_ = 0;
  }

  void add(const Field& item) {
    // The rows share their text, but what later steps make of it is their own.
    constexpr size_t most_bytes = size_t{256} << 10;
    items_[out_.size() + waiting_] = item;
    parent_rows_[waiting_++] = row_;
    ++count_;
    bytes_ += row_size_;
    if (waiting_ == out_.room() || bytes_ > most_bytes) flush();
  }

  void end() {
    if (count_ == 0) add(Field(FieldKind::null));
    out_.tally().rows_added += count_ - 1;
  }

  void finish() {
    pass_discards(UINT32_MAX);
    flush();
  }

 private:
  // They keep their places among the rows.
  void pass_discards(Row last) {
    for (; !pending_.empty() && pending_.front().row <= last; pending_ = pending_.subspan(1)) {
      complete_rows();
      out_.add_discard(pending_.front());
      if (out_.room() == 0) flush();
    }
  }

  [[gnu::noinline]] void complete_rows() {
    const Rows rows(parent_rows_.data(), std::exchange(waiting_, 0));
    for (const auto& [from, to] : columns_)
      std::ranges::transform(rows, to + out_.size(), [&from = from](Row row) { return from[row]; });
    for (const Row row : rows)
      out_.add_row(next_.next_part(parents_.position(row)), parents_.record(row));
  }

  [[gnu::noinline]] void flush() {
    complete_rows();
    out_.seal();
    next_.push(out_);
    out_.clear();
    bytes_ = 0;
  }

  Batch& parents_;
  Downstream& next_;
  Batch& out_;
  std::span<const Batch::PendingDiscard> pending_;
  Field* items_;
  std::vector<std::pair<const Field*, Field*>> columns_;
  std::array<Row, most_rows> parent_rows_;  // of the items that wait for the rest of their rows
  size_t waiting_ = 0;
  Row row_ = 0;
  size_t row_size_ = 0;
  size_t count_ = 0;
  size_t bytes_ = 0;
};

// `Items` is called with a list, its second operand and the Offspring.
template <typename Items>
class Explode final : public Step {
 public:
  Explode(std::vector<std::unique_ptr<Step>> steps, Slots lists, Carried carried, Slot item,
          Items items)
      : steps_(std::move(steps)),
        lists_(std::move(lists)),
        carried_(std::move(carried)),
        item_(item),
        items_(std::move(items)) {}

  void apply(Batch& batch) const override {
    for (const auto& step : steps_) step->apply(batch);
  }

  bool pass_on(Batch& batch, Downstream& next) const override {
    Offspring offspring(batch, next, *carried_, item_);
    const Field* lists = batch.text(lists_.front());
    const Field* operands = batch.text(lists_.back());
    for (const Row row : batch.rows()) {
      offspring.begin(row);
      if (lists[row].size > 0) items_(lists[row], operands[row].text(), offspring);
      offspring.end();
    }
    offspring.finish();
    return true;
  }

 private:
  std::vector<std::unique_ptr<Step>> steps_;  // that fill lists_
  Slots lists_;
  Carried carried_;
  Slot item_;
  Items items_;
};

void add_parts(const Field& list, std::string_view separator, Offspring& offspring) {
  std::string_view rest = list.text();
  for (size_t end = 0; end != rest.npos;
       rest.remove_prefix(end == rest.npos ? 0 : end + separator.size())) {
    end = separator.empty()       ? rest.npos
          : separator.size() == 1 ? rest.find(separator[0])
                                  : rest.find(separator);
    offspring.add(expr::text_from(list, rest.substr(0, end)));
  }
}

auto adding_matches(const Regex& regex) {
  return [regex, wanted = std::min<size_t>(regex.group_count(), 1)](
             const Field& list, std::string_view, Offspring& offspring) {
    std::array<std::string_view, 2> groups;
    regex.for_each_match(list.text(), std::span(groups).first(wanted + 1), [&] {
      if (!groups[0].empty())
        offspring.add(groups[wanted].empty() ? Field(FieldKind::null)
                                             : expr::text_from(list, groups[wanted]));
      return true;
    });
  };
}

auto adding_elements(FieldStyle style) {
  return [style](const Field& list, std::string_view, Offspring& offspring) {
    for_each_json_item(list.text(), [&](std::string_view /*key*/, std::string_view element) {
      offspring.add(style(json_field(element, offspring.arena())));
      return true;
    });
  };
}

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

// Whether all that is left is a call of that name with two operands.
bool is_list_function(const expr::TokenReader& tokens, std::string_view name) {
  if (!tokens.peek().is(name) || !tokens.peek(1).is("(")) return false;
  size_t commas = 0;
  size_t at = 2;
  for (size_t depth = 1; depth > 0 && tokens.peek(at).kind != expr::Token::Kind::end; ++at) {
    commas += depth == 1 && tokens.peek(at).is(",");
    depth += size_t{tokens.peek(at).is("(")} - size_t{tokens.peek(at).is(")")};
  }
  return commas == 1;
}

}  // namespace

std::unique_ptr<Step> make_explode(std::string_view argument, Schema& schema, Carried carried,
                                   FieldStyle style, ParseJson parse_json) try {
  const size_t equals = find_outside_backquotes(argument, '=');
  const std::string name = plain_name(argument.substr(0, equals));
  if (name.empty() || (equals == argument.npos && argument.find('(') != argument.npos))
    throw Mistake(0, "the column for the items is missing; write name=LIST");
  expr::Parser parser(argument, equals + 1, schema);
  const bool splits = is_list_function(parser, "split");
  const bool matches = is_list_function(parser, "extract_all");
  std::vector<Term> operands;
  if (splits || matches) {
    parser.take();
    parser.append_list(operands);
  } else {
    operands.push_back(parser.expression());
  }
  parser.expect_end();
  if (splits && operands[1].literal == "")
    throw Mistake(operands[1].at,
                  "the separator is empty; extract_all(s, \".\") gives each character");
  if (operands.size() == 1 && column_type(operands[0].type) != ValueType::field)
    throw Mistake(
        operands[0].at,
        "this is no list; give a JSON array, split(s, separator) or extract_all(s, \"regex\")");
  const std::optional<Regex> regex =
      matches ? std::optional(expr::regex_of(operands[1])) : std::nullopt;

  std::vector<std::unique_ptr<Step>> steps;
  Slots lists;
  for (Term& operand : std::span(operands).first(splits ? 2 : 1)) {
    schema.use(lists.emplace_back(schema.add_slot({}, column_type(operand.type))));
    steps.push_back(store_term(operand, lists.back()));
  }
  const Slot source = operands[0].slot;
  if (operands.size() == 1)
    steps.push_back(keep_arrays(lists[0],
                                operands[0].sources.empty() ? no_slot : operands[0].sources[0],
                                std::move(parse_json)));
  const Slot item = schema.set(name);
  const auto explode = [&]<typename Items>(Items items) -> std::unique_ptr<Step> {
    return std::make_unique<Explode<Items>>(std::move(steps), lists, carried, item,
                                            std::move(items));
  };
  if (splits) return explode(add_parts);
  if (matches) return explode(adding_matches(*regex));
  schema.allow_nesting();
  if (source != no_slot) schema.inherit_place(item, source, "0");
  return explode(adding_elements(style));
} catch (const Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
