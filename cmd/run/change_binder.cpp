#include "cmd/run/change_binder.h"

#include <algorithm>

#include "cmd/run/steps/kinds.h"
#include "core/plan/passes.h"

namespace mrclean {
namespace {

// Each line of the list repeats the label, and an expression may run to pages.
Bytes shortened(std::string_view label) {
  constexpr size_t longest_label = 100;
  if (label.size() <= longest_label) return Bytes(label);
  std::string_view start = label.substr(0, longest_label);
  while (!is_utf8(start)) start.remove_suffix(1);
  Bytes cut(start);
  cut.append("...");
  return cut;
}

}  // namespace

ChangeBinder::ChangeBinder(Binder& binder) : binder_(binder), schema_(binder.schema()) {
  if (!binder.reading().trim) return;
  trimming_ = new_changing_step("--trim");
  // Every cell is trimmed, also one that a later step drops.
  for (const Column& column : schema_.columns()) schema_.use(column.slot);
  schema_.unknown_members();  // which has the decoder keep the late keys of JSON too
  schema_.take_uses();
}

ChangingStep ChangeBinder::new_changing_step(std::string_view label) {
  return {shortened(label), schema_.audit().add_events(1)};
}

void ChangeBinder::bind(const Operation& operation) {
  const std::vector<Column> old_columns = schema_.columns();
  const size_t old_nested = schema_.nested_slots().size();
  binder_.bind(operation);
  if (trimming_) {
    for (const Column& column : schema_.columns()) cells_.insert(column.slot);
  }
  if (operation.kind == &set_operation || operation.kind == &fill_operation) {
    std::vector<Replacement> replacements = replacements_since(old_columns, old_nested);
    if (replacements.empty()) return;
    add_comparing_step(new_changing_step(spelled({&operation.lead(), 1})), std::move(replacements));
  } else if (operation.kind == &flatten_operation && trimming_) {
    add_comparing_step(*trimming_, leaves_of(old_columns));
  }
}

void ChangeBinder::add_comparing_step(const ChangingStep& step,
                                      std::vector<Replacement> replacements) {
  for (const Replacement& replacement : replacements) {
    schema_.use(replacement.before);
    schema_.use(replacement.after);
  }
  const auto own = std::make_shared<ChangingStep>(step);
  binder_.add({.action = plan::RowStep{make_comparing_step(own, std::move(replacements))},
               .needs_origins = true,
               .changes = own});
}

// --flatten trims the leaves as it takes them out of their objects.
std::vector<Replacement> ChangeBinder::leaves_of(const std::vector<Column>& old_columns) const {
  std::vector<Replacement> leaves;
  for (const Column& object : old_columns) {
    if (schema_.keys_of(object.slot) == nullptr) continue;
    const std::string start = object.name + '.';
    for (const Column& leaf : schema_.columns()) {
      if (!leaf.name.starts_with(start)) continue;
      if (std::ranges::count(old_columns, leaf.name, &Column::name) > 0) continue;
      leaves.push_back({.column = leaf.name,
                        .before = object.slot,
                        .after = leaf.slot,
                        .path = leaf.name.substr(start.size()),
                        .is_only_trimmed = true});
    }
  }
  return leaves;
}

// --set and --fill leave the columns in their places, and any new ones after them.
std::vector<Replacement> ChangeBinder::replacements_since(const std::vector<Column>& old_columns,
                                                          size_t old_nested) const {
  // A change within JSON is listed for its place, and not for the column that holds it.
  std::vector<Replacement> of_places;
  std::set<Slot> holders;
  for (const NestedSlot& nested : schema_.nested_slots().subspan(old_nested)) {
    if (nested.action != NestedSlot::Action::set) continue;
    holders.insert(nested.slot);
    of_places.push_back({schema_.name_of(nested.value), nested.parent, nested.value, nested.path,
                         !is_known_place(nested)});
  }
  std::vector<Replacement> all;
  for (size_t i = 0; i < old_columns.size(); ++i) {
    const Column& now = schema_.columns()[i];
    if (now.slot != old_columns[i].slot && !holders.contains(now.slot))
      all.push_back({now.name, old_columns[i].slot, now.slot});
  }
  all.insert(all.end(), of_places.begin(), of_places.end());
  return all;
}

// Whether the first rows have the place, or the job reads it before it sets it. Setting any other
// place makes a new column, which is no change.
bool ChangeBinder::is_known_place(const NestedSlot& place) const {
  const KeyTree* keys = schema_.keys_of(place.parent);
  if (keys != nullptr && keys->find(place.path) != nullptr) return true;
  return std::ranges::any_of(schema_.nested_slots(), [&](const NestedSlot& other) {
    const bool is_read =
        other.action == NestedSlot::Action::decoded || other.action == NestedSlot::Action::get;
    return is_read && schema_.name_of(other.slot) == schema_.name_of(place.value);
  });
}

void ChangeBinder::add_trimming(plan::Nodes& nodes) const {
  if (trimming_) plan::add_trimming_steps(nodes, schema_, *trimming_, cells_);
}

}  // namespace mrclean
