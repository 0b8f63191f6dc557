#include "cmd/run/binder.h"

#include <fmt/format.h>

namespace mrclean {

Binder::Binder(const ReadingOptions& reading, const UserInput& input, const Settings& settings,
               SideFiles& side_files)
    : reading_(reading),
      input_(input),
      settings_(settings),
      side_files_(side_files),
      schema_(input.make_schema()) {}

FieldStyle Binder::field_style() const {
  return {reading_.trim ? Trim::white_space : Trim::nothing, input_.dialect().text_kind()};
}

void Binder::bind(const Operation& operation) {
  const WrittenOption& lead = operation.lead();
  const std::string& origin = lead.argument.origin;
  schema_.begin_step(spelled({&lead, 1}) + (origin.empty() ? "" : fmt::format(" at {}", origin)));
  operation.kind->bind(operation, *this);
  // A step without a node, such as --select, names columns but reads none.
  schema_.take_uses();
}

void Binder::add(plan::Node node) {
  node.reads = schema_.take_uses();
  node.writes = schema_.take_new_slots();
  node.section = section_;
  nodes_.push_back(std::move(node));
}

void Binder::add_step(std::unique_ptr<Step> step, bool needs_origins) {
  add({.action = plan::RowStep{std::move(step)}, .needs_origins = needs_origins});
}

void Binder::add_expansion(const std::function<std::unique_ptr<Step>(Carried)>& make) {
  const auto carried = std::make_shared<Slots>();
  add({.action = plan::Expansion{make(carried), carried}, .needs_origins = true});
}

void Binder::order_by(std::vector<SortKey> keys) {
  for (const SortKey& key : keys) {
    if (key.order == KeyOrder::natural) schema_.order_by(key.slot);
  }
  ++section_;
  add({.action = plan::Ordering{std::move(keys)}});
}

void Binder::gather(plan::Gathering gathering, bool needs_origins) {
  ++section_;
  add({.action = std::move(gathering), .needs_origins = needs_origins});
}

void Binder::write(plan::Writing writing) { add({.action = std::move(writing)}); }

}  // namespace mrclean
