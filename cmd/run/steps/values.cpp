#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/steps/row_steps.h"

// The steps that test or change the values of one row at a time.
namespace mrclean {
namespace {

template <auto make>
void bind_row_step(const Operation& operation, Binder& binder) {
  operation.lead().blame(
      [&](const std::string& text) { binder.add_step(make(text, binder.schema())); });
}

}  // namespace

const OperationKind require_operation{
    .leads = {{"require", "a,b", "drop rows where one is null; '*' is all"}},
    .bind = bind_row_step<make_require>};

const OperationKind fill_operation{.leads = {{"fill", "a=VALUE", "replace a null"}},
                                   .bind = bind_row_step<make_fill>};

const OperationKind where_operation{
    .leads = {{"where", "EXPR", "keep rows where it holds, and drop the others"}},
    .bind = bind_row_step<make_where>};

const OperationKind set_operation{
    .leads = {{"set", "a=EXPR", "add or replace a column; with a list, _ is each of them"}},
    .bind = bind_row_step<make_set>};

}  // namespace mrclean
