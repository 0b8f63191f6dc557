#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/base/error.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

// Reads "name", "name:desc", "name:text" or "name:text:desc".
void add_sort_keys(std::string_view item, Schema& schema, std::vector<SortKey>& keys) {
  enum Word : size_t { asc, desc, text };
  SortKey key{no_slot, KeyOrder::natural};
  while (!schema.has(item) && !item.ends_with('`') && item.find(':') != item.npos) {
    const size_t colon = item.rfind(':');
    const size_t word = parse_choice(trim(item.substr(colon + 1)), {"asc", "desc", "text"});
    if (word == desc) key.descending = true;
    if (word == text) key.order = KeyOrder::text;
    item = item.substr(0, colon);
  }
  for (const Slot slot : schema.find_all(item)) keys.push_back({slot, key.order, key.descending});
}

void bind_sort(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& list) {
    std::vector<SortKey> keys;
    for (const std::string_view item : split_list(list)) add_sort_keys(item, binder.schema(), keys);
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
