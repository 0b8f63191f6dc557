#include <algorithm>

#include "core/base/error.h"
#include "core/data/name_pattern.h"
#include "core/data/names.h"
#include "core/data/schema.h"

// The members of Schema that keep track of the keys of JSON: those within a column, and late ones.
namespace mrclean {

// Returns the slot for a place within a column. It is filled as soon as its parent is, so the
// parent need not travel through later stages for its sake.
Slot Schema::nested_slot(const Column& parent, const std::string& path) {
  for (const NestedSlot& each : nested_) {
    if (each.is_read() && each.parent == parent.slot && each.path == path) return each.slot;
  }
  const Slot slot = add_implied_slot(parent.name + '.' + path);
  inherit_place(slot, type_of(parent.slot), path);
  slots_[slot].used = true;
  const bool is_decoded = is_json_ && facts_[parent.slot].is_input && !takes_any_name_ &&
                          name_of(parent.slot).find('.') == std::string::npos;
  if (is_decoded) {
    learn_input_traits(slot);
  } else {
    slots_[parent.slot].used = true;
  }
  nested_.push_back({.action = is_decoded ? NestedSlot::Action::decoded : NestedSlot::Action::get,
                     .slot = slot,
                     .after = parent.slot,
                     .parent = parent.slot,
                     .path = path,
                     .seen = count_nested_name(parent, path)});
  const KeyTree* keys = keys_of(parent.slot);
  if (keys == nullptr || keys->find(path) == nullptr) keys_to_change(parent.slot).add_named(path);
  return slot;
}

// The first rows cannot show that a nested name is misspelled, so the rows that have it are
// counted.
Counter Schema::count_nested_name(const Column& parent, const std::string& path) {
  const KeyTree* keys = keys_of(parent.slot);
  const std::string nearest = keys != nullptr ? keys->nearest(path) : "";
  const std::string hint =
      nearest.empty() || nearest == path
          ? "."
          : fmt::format("; did you mean {}?", in_quotes(parent.name + '.' + nearest));
  const Counter seen = audit_.add_counters(2);
  audit_.nested_names.push_back(
      {seen, fmt::format("no record has {}{} If it may be missing, name it in --columns.",
                         in_quotes(parent.name + '.' + path), hint)});
  return seen;
}

// Adds a slot for the parent with one of its places changed.
Slot Schema::add_patched(const Column& parent) {
  slots_[parent.slot].used = true;
  const Slot patched = add_implied_slot(parent.name);
  inherit(patched, type_of(parent.slot));
  return patched;
}

// The place is removed as soon as the parent is written, so it travels through no later stage.
void Schema::drop_nested(const Column& parent, const std::string& path) {
  const Slot patched = add_patched(parent);
  keys_to_change(patched).forget(path);
  replace_with(parent, patched);
  nested_.push_back({.action = NestedSlot::Action::drop,
                     .slot = patched,
                     .after = parent.slot,
                     .parent = parent.slot,
                     .path = path});
}

KeyTree& Schema::keys_to_change(Slot slot) {
  Type& type = slots_[slot].type;
  // Other slots may share the tree.
  const auto copy = std::make_shared<KeyTree>(type.keys() != nullptr ? *type.keys() : KeyTree());
  type.learn(type.holds_times(), copy);
  return *copy;
}

void Schema::update_keys_above(Slot slot) {
  for (const NestedSlot& each : nested_) {
    if (each.action != NestedSlot::Action::set || each.value != slot) continue;
    const Type& value = type_of(slot);
    KeyTree& place = keys_to_change(each.slot).place(each.path);
    const KeyTree* keys = value.keys();
    place.children = keys != nullptr ? keys->children : std::vector<KeyTree>();
    place.has_plain_values = keys == nullptr || keys->has_plain_values;
    place.lead_of_times = value.holds_times() || value == ValueType::time ? 1 : 0;
    update_keys_above(each.slot);
  }
}

bool Schema::is_place(Slot slot) const {
  return std::ranges::any_of(
      nested_, [&](const NestedSlot& each) { return each.slot == slot && each.is_read(); });
}

// Tells whether `whole`, the full name of one of the `keys`, also stands for some other place. A
// key "a.b" looks like the key "b" within "a".
bool Schema::names_another_place(const KeyTree& keys, std::string_view key,
                                 std::string_view whole) const {
  const Slot visible = visible_slot(whole);
  if (is_json_ && !are_names_given_ && visible != no_slot && facts_[visible].is_input) return true;
  return std::ranges::any_of(keys.children, [&](const KeyTree& sibling) {
    const std::optional<std::string_view> below = path_below(sibling.key, key);
    return below && !below->empty() && sibling.find(*below) != nullptr;
  });
}

// Finds the keys that a pattern such as user.* or user.geo_* matches. There are none if the item is
// any other pattern.
std::vector<Column> Schema::match_nested(std::string_view item) {
  const NamePattern pattern(item);
  const size_t dot = pattern.start().rfind('.');
  if (!may_nest_ || dot == std::string::npos) return {};
  const std::string name = pattern.start().substr(0, dot);
  if (!is_visible(name)) {
    const auto within = parent_of(name);
    const KeyTree* outer = within ? keys_of(within->first.slot) : nullptr;
    if (outer == nullptr || outer->find(within->second) == nullptr) return {};
  }
  const Slot parent = locate(name).slot;
  const Type type = type_of(parent);  // which keeps the keys alive
  if (type.keys() == nullptr) return {};

  std::vector<Column> found;
  std::set<std::string, std::less<>> known;
  for (const KeyTree& child : type.keys()->children) {
    const std::string whole = name + '.' + child.key;
    if (child.key.empty() || !pattern.matches(whole)) continue;
    if (names_another_place(*type.keys(), child.key, whole)) {
      throw usage_error(
          "{} could be a key with a dot in it, or a key within another, as the first rows have "
          "both; --flatten first gives each a column",
          in_quotes(whole));
    }
    known.insert(child.key);
    found.push_back({whole, locate(whole).slot});
  }
  if (found.empty()) return {};
  const auto objection = [known, pattern, name, step = step_label_](std::string_view key) {
    if (known.contains(key)) return std::string();
    const std::string whole = fmt::format("{}.{}", name, key);
    if (!pattern.matches(whole)) return std::string();
    return message(
        "the key {0} is not among those of the first rows, so {1} would miss it; add {0} to that "
        "list",
        in_quotes(whole), step);
  };
  guard_keys({parent, objection});
  return found;
}

void Schema::guard_keys(KeyGuard guard) {
  slots_[guard.objects].used = true;
  key_guards_.push_back(std::move(guard));
}

void Schema::refuse_late_keys(const std::function<bool(std::string_view key)>& concerns) {
  if (late_leaves_ != no_slot) {
    const auto objection = [concerns, step = step_label_,
                            remedy = late_leaf_remedy_](std::string_view key) {
      if (!concerns(key)) return std::string();
      return message("the key {} is not among those of the first rows, so {} would miss it{}",
                     in_quotes(key), step, remedy(key));
    };
    guard_keys({.objects = late_leaves_, .objection = objection, .minds_empty_values = false});
  }
  if (!is_json_ || !keeps_unknown_ || takes_any_name_) return;
  late_key_objections_.emplace_back([concerns, step = step_label_](std::string_view key) {
    if (!concerns(key)) return std::string();
    return message(
        "the key {} is not among those of the first rows, so {} would miss it; name it and the "
        "others with --columns",
        in_quotes(key), step);
  });
}

void Schema::refuse_late_keys_under_all() {
  if (step_takes_all_) refuse_late_keys([](std::string_view /*key*/) { return true; });
}

void Schema::reserve_names(std::set<std::string, std::less<>> names) {
  refuse_late_keys(
      [names = std::move(names)](std::string_view key) { return names.contains(key); });
}

void Schema::forget_late_keys() {
  keeps_unknown_ = false;
  late_leaves_ = no_slot;
  flat_members_ = no_slot;
}

void Schema::set_late_leaves(Slot leaves, Slot members, KeyObjection remedy) {
  late_leaves_ = leaves;
  flat_members_ = members;
  late_leaf_remedy_ = std::move(remedy);
}

void Schema::refuse_lost_leaves() {
  if (late_leaves_ == no_slot || std::ranges::count(uses_, flat_members_) > 0) return;
  const auto objection = [remedy = late_leaf_remedy_](std::string_view key) {
    return message(
        "the key {} is not among those of the first rows, and would be lost; write --to jsonl{}",
        in_quotes(key), remedy(key));
  };
  guard_keys({.objects = late_leaves_, .objection = objection, .minds_empty_values = false});
}

}  // namespace mrclean
