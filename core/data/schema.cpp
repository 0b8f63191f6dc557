#include "core/data/schema.h"

#include "core/base/error.h"
#include "core/data/names.h"

namespace mrclean {

Schema::Schema(const InputColumns& input, const Dialect& dialect)
    : dialect_(std::make_shared<Dialect>(dialect)),
      input_keys_(std::make_shared<decltype(input.keys)>(input.keys)),
      other_names_(input.other_names),
      is_json_(input.is_json),
      takes_any_name_(input.names.empty()) {
  for (const std::string& name : input.names) {
    append({name, add_input(name)});
    facts_.back().holds_times = input.holding_times.contains(name);
  }
}

void Schema::append(Column column) {
  places_.emplace(column.name, columns_.size());
  columns_.push_back(std::move(column));
}

Slot Schema::add_input(const std::string& name) {
  const Slot slot = add_slot(name);
  facts_[slot] = {.is_input = true};
  // --columns may name a place within a column.
  const size_t dot = input_keys_->contains(name) ? name.npos : name.find('.');
  if (const auto outer = input_keys_->find(name.substr(0, dot)); outer != input_keys_->end())
    facts_[slot].keys =
        dot == name.npos ? &outer->second : outer->second.find(name.substr(dot + 1));
  return slot;
}

std::optional<Column> Schema::loosely_named(std::string_view name) const {
  std::optional<Column> found;
  const std::string wanted = loose_name(name);
  const std::vector<std::string> distinct = distinct_names(columns_);
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (loose_name(columns_[i].name) != wanted && loose_name(distinct[i]) != wanted) continue;
    if (found) return std::nullopt;
    found = {columns_[i].name.empty() || places_.count(columns_[i].name) > 1 ? distinct[i]
                                                                             : columns_[i].name,
             columns_[i].slot};
  }
  return found;
}

Column Schema::find_column(std::string_view name) {
  check_allowed(name);
  Column column{std::string(name), visible_slot(name)};
  if (column.slot != no_slot) {
    facts_[column.slot].is_named_exactly = true;
  } else if (const auto loose = takes_any_name_ ? std::nullopt : loosely_named(name)) {
    column = *loose;
  } else if (const auto within = parent_of(name)) {
    column.slot = nested_slot(within->first, within->second);
  } else if (takes_any_name_) {
    append({column.name, column.slot = add_input(column.name)});
  } else {
    has_missed_other_name_ = std::ranges::count(other_names_, loose_name(name), loose_name) > 0;
    fail_unknown(name);
  }
  use(column.slot);
  return column;
}

std::vector<Column> Schema::used_inputs() const {
  std::vector<Column> inputs;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (facts_[slot].is_input && is_used(slot)) inputs.push_back({name_of(slot), slot});
  }
  return inputs;
}

std::vector<InputPlace> Schema::used_places() const {
  std::vector<InputPlace> places;
  for (const NestedSlot& each : nested_) {
    if (each.action == NestedSlot::Action::decoded)
      places.push_back({name_of(each.parent), each.path, each.slot});
  }
  return places;
}

Slot Schema::add_slot(std::string name, ValueType kind) {
  slots_.push_back({std::move(name), type(kind)});
  facts_.push_back({.born = carried_.size()});
  return static_cast<Slot>(slots_.size() - 1);
}

// A job that has spelled a column rightly means a new one by another spelling.
Slot Schema::set(const std::string& name, ValueType kind) {
  check_allowed(name);
  const std::optional<Column> loose = has(name) ? std::nullopt : loosely_named(name);
  return loose && !facts_[loose->slot].is_named_exactly ? replace(*loose, kind) : add(name, kind);
}

Slot Schema::replace(const Column& column, ValueType kind) {
  const Slot slot = add_slot(column.name, kind);
  use(slot);
  if (const size_t place = place_of(column); place < columns_.size()) {
    columns_[place].slot = slot;
  } else if (const auto within = parent_of(column.name)) {
    const auto& [parent, path] = *within;
    use(parent.slot);
    const Slot patched = replace(parent, ValueType::field);
    facts_[patched].keys = keys_of(parent.slot);
    nested_.push_back({NestedSlot::Action::set, patched, slot, parent.slot, path, slot});
  } else {
    append({column.name, slot});
  }
  return slot;
}

void Schema::choose(std::vector<Column> columns) {
  takes_any_name_ &= columns.empty();
  keeps_unknown_ = false;
  set_columns(std::move(columns));
}

void Schema::set_columns(std::vector<Column> columns) {
  columns_.clear();
  places_.clear();
  for (Column& column : columns) append(std::move(column));
}

Slot Schema::unknown_members() {
  if (!keeps_unknown_ || !is_json_) return no_slot;
  if (unknown_members_ == no_slot) facts_[unknown_members_ = add_slot()] = {};
  use(unknown_members_);
  return unknown_members_;
}

Carried Schema::carry() { return carried_.emplace_back(std::make_shared<Slots>()); }

std::vector<SlotInfo> Schema::finish() {
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    slots_[slot].used = is_used(slot);
    for (size_t point = facts_[slot].born; point + 1 < facts_[slot].last_use; ++point) {
      carried_[point]->push_back(slot);
    }
  }
  return slots_;
}

void Schema::check_allowed(std::string_view name) const {
  if (const auto refusal = refused_.find(name); refusal != refused_.end())
    throw usage_error("{}", Lines{refusal->second});
}

Slot Schema::visible_slot(std::string_view name) const {
  if (places_.count(name) > 1) {
    throw usage_error("several columns are named {}; rename them with --header --columns",
                      in_quotes(name));
  }
  const auto place = places_.find(name);
  return place == places_.end() ? no_slot : columns_[place->second].slot;
}

void Schema::allow_nesting(Slot slot, const KeyTree* keys) {
  may_nest_ = true;
  facts_[slot].keys = keys;
}

std::optional<std::pair<Column, std::string>> Schema::parent_of(std::string_view name) const {
  for (size_t dot = name.rfind('.'); may_nest_ && dot != name.npos && dot > 0;
       dot = name.rfind('.', dot - 1)) {
    Column parent{std::string(name.substr(0, dot)), visible_slot(name.substr(0, dot))};
    if (parent.slot == no_slot) parent = loosely_named(parent.name).value_or(parent);
    if (parent.slot == no_slot || type_of(parent.slot) != ValueType::field ||
        dot + 1 == name.size())
      continue;
    return std::pair(parent, std::string(name.substr(dot + 1)));
  }
  return std::nullopt;
}

// It is made where its parent is, so the parent need not travel for its sake.
Slot Schema::nested_slot(const Column& parent, const std::string& path) {
  for (const NestedSlot& each : nested_) {
    if (each.action <= NestedSlot::Action::get && each.parent == parent.slot && each.path == path)
      return each.slot;
  }
  const Slot slot = add_slot(parent.name + '.' + path);
  const Facts& within = facts_[parent.slot];
  const bool is_decoded = is_json_ && within.is_input && !takes_any_name_ &&
                          name_of(parent.slot).find('.') == std::string::npos;
  if (!is_decoded) use_where_written(parent.slot);
  facts_[slot] = {false, within.born, within.born + 1,
                  within.keys != nullptr ? within.keys->find(path) : nullptr};

  const std::string nearest = within.keys != nullptr ? within.keys->nearest(path) : "";
  const Counter seen = watch_.add_counters(2);
  watch_.nested_names.push_back(
      {seen, fmt::format(
                 "no record has {}{} If it may be missing, name it in --columns.",
                 in_quotes(name_of(slot)),
                 nearest.empty() || nearest == path
                     ? "."
                     : fmt::format("; did you mean {}?", in_quotes(parent.name + '.' + nearest)))});
  nested_.push_back({is_decoded ? NestedSlot::Action::decoded : NestedSlot::Action::get, slot,
                     parent.slot, parent.slot, path, no_slot, seen});
  return slot;
}

// It too is made where its parent is.
void Schema::drop_nested(const Column& parent, const std::string& path) {
  use_where_written(parent.slot);
  const Slot patched = replace(parent, ValueType::field);
  facts_[patched] = {false, facts_[parent.slot].born, facts_[parent.slot].born + 1,
                     keys_of(parent.slot)};
  nested_.push_back({NestedSlot::Action::drop, patched, parent.slot, parent.slot, path});
}

Reading& Schema::census_of(Slot slot, ValueType kind) {
  Reading*& reading = kind == ValueType::number ? censuses_[slot].numbers : censuses_[slot].times;
  if (reading == nullptr) (reading = &watch_.add_reading(name_of(slot), kind))->is_only_key = true;
  return *reading;
}

const Reading& Schema::read_as(ValueType kind, Slot slot) {
  Reading& reading = census_of(slot, kind);
  reading.is_only_key = false;
  censuses_[slot].keeps_values = true;
  return reading;
}

void Schema::order_by(Slot slot, bool keeps_values) {
  if (type_of(slot) != ValueType::field) return;
  for (const ValueType kind : {ValueType::number, ValueType::time}) census_of(slot, kind);
  // Values do not outlive their batch.
  censuses_[slot].keeps_values |= keeps_values && facts_[slot].born == carried_.size();
}

void Schema::match_by(Slot slot) {
  if (type_of(slot) != ValueType::field || censuses_[slot].spacing) return;
  watch_.keys.push_back({name_of(slot), *(censuses_[slot].spacing = watch_.add_counters(2))});
}

void Schema::fail_unknown(std::string_view name) const {
  constexpr size_t most_shown = 30;
  std::vector<std::string> names;
  std::vector<std::string> shown;
  for (const Column& column : columns_) {
    names.push_back(column.name);
    if (shown.size() < most_shown) shown.push_back(in_quotes(column.name));
  }
  if (names.size() > most_shown)
    shown.push_back(fmt::format("and {} more", names.size() - most_shown));
  const std::string nearest = nearest_name(name, names);
  throw usage_error(
      "unknown column {}{} The columns are {}{}", in_quotes(name),
      nearest.empty() ? "." : fmt::format("; did you mean {}?", in_quotes(nearest)),
      shown.empty() ? "none" : join(shown, ", "),
      is_json_ && nearest.empty() ? ". Name a key that the first rows lack with --columns" : "");
}

}  // namespace mrclean
