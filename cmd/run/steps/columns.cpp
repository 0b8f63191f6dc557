#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"

// The steps that only change which columns there are, and so add nothing to the plan.
namespace mrclean {
namespace {

template <auto change>
void bind_columns(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& list) { (binder.schema().*change)(list); });
}

}  // namespace

const OperationKind select_operation{
    .leads = {{"select", "a,new=b", "choose, order and rename columns"}},
    .bind = bind_columns<&Schema::select>};

const OperationKind drop_operation{.leads = {{"drop", "a,b", "remove columns"}},
                                   .bind = bind_columns<&Schema::drop>};

const OperationKind rename_operation{
    .leads = {{"rename", "new=old", "rename columns, which stay in their places"}},
    .bind = bind_columns<&Schema::rename>};

}  // namespace mrclean
