#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/collect/collectors.h"

// --dedupe and --top both keep the best rows of each key. The rows' present order says which those
// are, so neither needs them sorted.
namespace mrclean {
namespace {

void keep_best(BestRows wanted, Binder& binder) {
  const auto make = [wanted = std::move(wanted)](const std::vector<SortKey>& order,
                                                 Carried carried) {
    BestRows in_order = wanted;
    in_order.order = order;
    return make_best_rows(std::move(in_order), std::move(carried));
  };
  binder.gather({plan::Gathering::Input::by_keys, plan::Gathering::Output::scattered, make});
}

void bind_dedupe(const Operation& operation, Binder& binder) {
  Schema& schema = binder.schema();
  Slots whole_row = schema.find_all("*");
  if (schema.unknown_members() != no_slot) whole_row.push_back(schema.unknown_members());

  BestRows wanted{whole_row};
  operation.each("dedupe", [&](const std::string& list) {
    if (trim(list) == "*") return;
    wanted.keys = schema.find_all(list);
    wanted.whole_row = whole_row;
    for (const Slot key : wanted.keys) schema.match_by(key);
  });
  operation.each("keep", [&](const std::string& which) {
    parse_choice(which, {"first", "last"});  // which refuses any other word
    wanted.keeps_last = which == "last";
  });
  keep_best(std::move(wanted), binder);
}

void bind_top(const Operation& operation, Binder& binder) {
  BestRows wanted{.keys = {}, .merges = false};
  operation.each("per",
                 [&](const std::string& list) { wanted.keys = binder.schema().find_all(list); });
  operation.each("top", [&](const std::string& count) { wanted.limit = parse_count(count, 1); });
  keep_best(std::move(wanted), binder);
}

}  // namespace

const OperationKind dedupe_operation{
    .leads = {{"dedupe", "KEYS", "keep the first row of each key; '*' is the whole row"}},
    .companions = {{"keep", "first|last", "which row --dedupe keeps"}},
    .bind = bind_dedupe,
    .gathers_rows = true};

const OperationKind top_operation{.leads = {{"top", "N", "keep the first N rows"}},
                                  .companions = {{"per", "KEYS", "count --top for each key"}},
                                  .bind = bind_top,
                                  .gathers_rows = true};

}  // namespace mrclean
