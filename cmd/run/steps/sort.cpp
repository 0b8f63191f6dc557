#include <map>

#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/base/error.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

// Takes ":desc", ":text" or both off an item of the list.
SortKey take_order(std::string_view& item, const Schema& schema) {
  enum Word : size_t { asc, desc, text };
  SortKey key{no_slot, KeyOrder::natural};
  while (!schema.has(item) && !item.ends_with('`') && item.find(':') != item.npos) {
    const size_t colon = item.rfind(':');
    const size_t word = parse_choice(trim(item.substr(colon + 1)), {"asc", "desc", "text"});
    if (word == desc) key.descending = true;
    if (word == text) key.order = KeyOrder::text;
    item = trim(item.substr(0, colon));
  }
  return key;
}

void bind_sort(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& list) {
    Schema& schema = binder.schema();
    std::vector<std::string_view> items = split_list(list);
    std::map<const char*, SortKey> orders;  // by where the item begins
    for (std::string_view& item : items) {
      const SortKey order = take_order(item, schema);
      orders.emplace(item.data(), order);
    }
    std::vector<SortKey> keys;
    for (const auto& [column, item] : schema.find_items(list, items)) {
      keys.push_back(orders.at(item.data()));
      keys.back().slot = column.slot;
      if (keys.back().order == KeyOrder::natural) schema.order_by(column.slot);
    }
    binder.order_by(std::move(keys));
  });
}

// People say "the top ten by size" in that order.
void check_top_before(const Operation& before, const Operation& sort) {
  if (before.kind != &top_operation) return;
  throw sort.lead().blamed(
      usage_error("it stands after --top, which would take the first rows as they come.\n"
                  "To take the first of the sorted rows, write {1} {0}\n"
                  "To sort the rows that were taken, write {0} --then {1}",
                  spelled(before.options), spelled(sort.options)));
}

}  // namespace

const OperationKind sort_operation{
    .leads = {{"sort", "a,b:desc,c:text", "stable; numbers, then times, then text, then nulls"}},
    .bind = bind_sort,
    .gathers_rows = true,
    .check_neighbour = check_top_before};

}  // namespace mrclean
