#include "cmd/run/binder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "core/steps/key_guard.h"
#include "formats/json/encoder.h"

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
  add_key_guards();
}

// A guard ends the run at a late key that a step would have acted on. It goes straight before that
// step, so that it sees just the rows that reach the step.
void Binder::add_key_guards() {
  for (KeyGuard& guard : schema_.take_key_guards()) {
    const Slot objects = guard.objects;
    nodes_.push_back({.action = plan::RowStep{make_key_guard(std::move(guard))},
                      .reads = {objects},
                      .section = section_});
  }
}

void Binder::add(plan::Node node) {
  add_key_guards();
  node.reads = schema_.take_uses();
  node.writes = schema_.take_new_slots();
  node.section = section_;
  is_read_.resize(schema_.slot_count());
  for (const Slot slot : node.reads) is_read_[slot] = true;
  date_sources_.follow(node, schema_);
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
  ++section_;
  add({.action = plan::Ordering{std::move(keys)}});
}

void Binder::gather(plan::Gathering gathering, bool needs_origins) {
  ++section_;
  add({.action = std::move(gathering), .needs_origins = needs_origins});
}

void Binder::guard_codes(const Column& column) {
  std::optional<CodeColumn> codes =
      schema_.audit().audit_codes(column.name, schema_.type_of(column.slot));
  if (!codes) return;
  schema_.use(column.slot);
  add_step(make_step([counter = std::move(*codes), slot = column.slot](Batch& batch) {
    counter.count(batch.text(slot), batch.rows(), batch);
  }));
}

void Binder::begin_new_rows(const std::vector<Column>& columns) {
  assert(!nodes_.empty());
  Slots slots;
  for (const Column& column : columns) slots.push_back(column.slot);
  nodes_.back().new_rows = {make_json_encoder(columns, no_slot), std::move(slots)};
}

bool Binder::is_read(Slot slot) const {
  assert(slot < is_read_.size());  // some node has been added since the slot was made
  return is_read_[slot] ||
         std::ranges::count(schema_.nested_slots(), slot, &NestedSlot::parent) > 0;
}

void Binder::write(plan::Writing writing) {
  schema_.refuse_lost_leaves();
  add({.action = std::move(writing)});
}

}  // namespace mrclean
