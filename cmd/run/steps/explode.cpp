#include "core/steps/explode.h"

#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

void bind_explode(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& text) {
    ExplodedLists computed = compute_lists(text, binder.schema(), parse_json_value);
    binder.add_step(std::move(computed.step));
    binder.add_expansion([&](Carried carried) {
      return make_explode(std::move(computed.lists), binder.schema(), std::move(carried),
                          binder.field_style());
    });
  });
}

}  // namespace

const OperationKind explode_operation{
    .leads = {{"explode", "a=LIST,...", "make a row of each item of a JSON array or of split()"}},
    .bind = bind_explode};

}  // namespace mrclean
