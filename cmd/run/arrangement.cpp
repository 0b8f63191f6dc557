#include "cmd/run/arrangement.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/names.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

// The command line may replace what a recipe says, but neither may say it twice.
std::function<void(const Argument&)> once(std::optional<Argument>& target) {
  return [&target](const Argument& argument) {
    if (target && target->origin.empty() == argument.origin.empty()) {
      throw usage_error("it is given twice; write one list, such as a,b");
    }
    target = argument;
  };
}

std::vector<Slot> find_slots(std::string_view option, const std::optional<Argument>& list,
                             Schema& schema) {
  std::vector<Slot> slots;
  if (list) blaming(option, *list, [&] { slots = schema.find_all(list->text); });
  return slots;
}

// Reads "name", "name:desc", "name:text" or "name:text:desc".
void add_sort_keys(std::string_view item, Schema& schema, std::vector<SortKey>& keys) {
  SortKey key{no_slot, KeyOrder::natural};
  while (!schema.has(item) && !item.ends_with('`') && item.find(':') != item.npos) {
    const size_t colon = item.rfind(':');
    const size_t word = parse_choice(trim(item.substr(colon + 1)), {"asc", "desc", "text"});
    key.descending |= word == 1;
    if (word == 2) key.order = KeyOrder::text;
    item = item.substr(0, colon);
  }
  for (const Slot slot : schema.find_all(item)) keys.push_back({slot, key.order, key.descending});
}

std::vector<Slot> distinct_slots(std::vector<Slot> slots) {
  std::erase(slots, no_slot);
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

}  // namespace

void Arrangement::add_options(Options& options) {
  options.begin_group("Then, in this order");
  options.add("dedupe KEYS", "keep the first row of each key; '*' is the whole row", once(dedupe_));
  options.add("group KEYS", "make one row of each key", once(group_));
  options.add("agg n=f(EXPR),...", "f is count, sum, min, max, mean, first or last",
              [this](const Argument& list) { aggregations_.push_back(list); });
  options.add("sort a,b:desc,c:text", "stable; numbers by value, then text, then nulls",
              once(sort_));
  options.add("top N", "keep the first N rows",
              [this](const Argument& count) { top_ = parse_count(count.text, 1); });
  options.add("per KEYS", "count --top for each key", once(per_));
  options.add("split-by COLUMN", "write a file for each value, in -o DIR", once(split_by_));
}

bool Arrangement::dedupes_whole_rows() const { return dedupe_ && trim(dedupe_->text) == "*"; }

void Arrangement::find_grouping(Schema& schema, const Dialect& dialect, Job& job) {
  std::vector<Column> columns;
  if (group_) blaming("group", *group_, [&] { columns = schema.find_columns(group_->text); });
  for (const Column& column : columns) grouping_.keys.push_back(column.slot);
  for (const Argument& list : aggregations_) {
    blaming("agg", list, [&] {
      for (const Aggregation& each : plan_aggregations(list.text, schema, dialect, job.steps)) {
        if (std::ranges::count(columns, each.name, &Column::name) > 0) {
          throw usage_error(
              "two columns would be named {}; give this one another, as in name=count()",
              in_quotes(each.name));
        }
        grouping_.aggregations.push_back(each);
        grouping_.results.push_back(schema.add_slot(each.name));
        columns.push_back({each.name, grouping_.results.back()});
      }
    });
  }
  schema.replace_columns(std::move(columns));
}

void Arrangement::find_order(Schema& schema) {
  if (per_ && !top_) throw usage_error("--per needs --top N");
  if (sort_) {
    blaming("sort", *sort_, [&] {
      for (const std::string_view item : split_list(sort_->text))
        add_sort_keys(item, schema, sort_keys_);
    });
  }
  per_keys_ = find_slots("per", per_, schema);
  const std::vector<Slot> split_keys = find_slots("split-by", split_by_, schema);
  if (split_by_ && split_keys.size() != 1) {
    throw usage_error(
        "--split-by takes one column; join several with --set 'key=concat(a, \"-\", b)'");
  }
  if (!split_keys.empty()) split_key_ = split_keys.front();
}

void Arrangement::find_columns(Schema& schema, const Dialect& dialect, Slot other_members,
                               Job& job) {
  dedupe_keys_ = find_slots("dedupe", dedupe_, schema);
  if (dedupes_whole_rows() && other_members != no_slot) dedupe_keys_.push_back(other_members);
  if (groups()) find_grouping(schema, dialect, job);
  const size_t slots_so_far = schema.slot_count();
  find_order(schema);
  if (groups() && schema.slot_count() > slots_so_far) {
    throw usage_error("after --group, only its keys and the --agg columns are left; group by {}",
                      in_quotes(schema.name_of(static_cast<Slot>(slots_so_far))));
  }
  std::vector<Slot> slots = schema.find_all("*");
  for (const SortKey& key : sort_keys_) slots.push_back(key.slot);
  slots.insert(slots.end(), per_keys_.begin(), per_keys_.end());
  slots.insert(slots.end(), {split_key_, groups() ? no_slot : other_members});
  final_slots_ = distinct_slots(std::move(slots));
}

void Arrangement::add_collectors(const Dialect& dialect, Job& job) const {
  auto& collectors = job.collectors;
  if (dedupe_) {
    std::vector<Slot> carried = groups() ? grouping_.keys : final_slots_;
    for (const Aggregation& each : grouping_.aggregations) carried.push_back(each.input);
    collectors.push_back(make_dedupe(dedupe_keys_, distinct_slots(std::move(carried))));
  }
  if (groups()) collectors.push_back(make_group(grouping_, dialect));
  if (top_) collectors.push_back(make_top(*top_, per_keys_, sort_keys_, final_slots_, dialect));
  // Dedupe and top leave rows out of order. A sort, even by no key, puts them back.
  if (sort_ || splits() || top_ || (dedupe_ && !groups())) {
    std::vector<SortKey> keys = sort_keys_;
    if (splits()) keys.insert(keys.begin(), {split_key_, KeyOrder::text});
    collectors.push_back(make_sort(std::move(keys), splits(), dialect, job.encoder));
  }
}

}  // namespace mrclean
