#include "core/data/schema.h"

#include "core/base/error.h"
#include "core/data/names.h"

namespace mrclean {

Schema::Schema(const InputColumns& input, const Dialect& dialect)
    : dialect_(std::make_shared<Dialect>(dialect)),
      input_keys_(std::make_shared<decltype(input.keys)>(input.keys)),
      input_traits_(std::make_shared<decltype(input.traits)>(input.traits)),
      other_names_(input.other_names),
      is_json_(input.is_json),
      are_names_given_(input.are_names_given),
      takes_any_name_(input.names.empty()),
      is_spelled_alike_(!input.may_vary) {
  for (const auto& [name, traits] : input.traits) note_spelling(traits);
  for (const std::string& name : input.names)
    append({name, add_input(name, input.holding_times.contains(name))});
}

void Schema::note_spelling(const ColumnTraits& traits) {
  is_spelled_alike_ &= traits.kind == FieldKind::text;
  has_day_first_column_ |= traits.kind == FieldKind::day_first_text;
}

// Gives a slot that the decoder fills what the first rows show of its spelling.
void Schema::learn_input_traits(Slot slot) {
  if (const auto traits = input_traits_->find(name_of(slot)); traits != input_traits_->end())
    slots_[slot].type.learn(traits->second);
}

void Schema::append(Column column) {
  places_.emplace(column.name, columns_.size());
  columns_.push_back(std::move(column));
}

Slot Schema::add_input(const std::string& name, bool holds_times) {
  const Slot slot = add_implied_slot(name);
  facts_[slot].is_input = true;
  // --columns may name a place within a column.
  const size_t dot = input_keys_->contains(name) ? name.npos : name.find('.');
  const KeyTree* keys = nullptr;
  if (const auto outer = input_keys_->find(name.substr(0, dot)); outer != input_keys_->end())
    keys = dot == name.npos ? &outer->second : outer->second.find(name.substr(dot + 1));
  holds_times |= keys != nullptr && keys->holds_times();
  slots_[slot].type.learn(holds_times, {input_keys_, keys});
  learn_input_traits(slot);
  return slot;
}

// Returns the one column whose name differs only in case and spaces, or that distinct_names() calls
// so. Returns nothing if several do.
std::optional<Column> Schema::loosely_named(std::string_view name) const {
  std::optional<Column> found;
  const std::string wanted = loose_name(name);
  const std::vector<std::string> distinct = distinct_names(columns_);
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (loose_name(columns_[i].name) != wanted && loose_name(distinct[i]) != wanted) continue;
    if (found) return std::nullopt;
    const bool has_own_name = !columns_[i].name.empty() && places_.count(columns_[i].name) == 1;
    found = {has_own_name ? columns_[i].name : distinct[i], columns_[i].slot};
  }
  return found;
}

Column Schema::find_column(std::string_view name) {
  Column column = locate(name);
  use(column.slot);
  return column;
}

Column Schema::locate(std::string_view name) {
  Column column{std::string(name), visible_slot(name)};
  if (column.slot != no_slot) {
    facts_[column.slot].is_named_exactly = true;
  } else if (const auto loose = takes_any_name_ ? std::nullopt : loosely_named(name)) {
    column = *loose;
  } else if (const auto within = parent_of(name)) {
    column.slot = nested_slot(within->first, within->second);
  } else if (takes_any_name_) {
    column.slot = add_input(column.name, false);
    append(column);
  } else {
    has_missed_other_name_ = std::ranges::count(other_names_, loose_name(name), loose_name) > 0;
    fail_unknown(name);
  }
  return column;
}

std::vector<Column> Schema::used_inputs() const {
  std::vector<Column> inputs;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (facts_[slot].is_input && is_used(slot)) inputs.push_back({name_of(slot), slot});
  }
  return inputs;
}

Slots Schema::input_slots() const {
  Slots inputs;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (facts_[slot].is_input || slot == unknown_members_) inputs.push_back(slot);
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
  const Slot slot = add_implied_slot(std::move(name));
  slots_[slot].type = type(kind);
  new_slots_.push_back(slot);
  return slot;
}

Slot Schema::add_implied_slot(std::string name) {
  slots_.push_back({.name = std::move(name), .type = type(ValueType::field), .used = false});
  facts_.emplace_back();
  return static_cast<Slot>(slots_.size() - 1);
}

void Schema::inherit(Slot slot, const Type& source) {
  slots_[slot].type.inherit(source);
  note_spelling(source.traits());
  if (source.keys() != nullptr) allow_nesting();
  update_keys_above(slot);
}

void Schema::inherit_place(Slot slot, const Type& parent, std::string_view path) {
  slots_[slot].type.inherit_place(parent, path);
  update_keys_above(slot);
}

// `ID` replaces a column `id`, unless the job has written `id` before and so tells the two apart.
Slot Schema::set(const std::string& name, ValueType kind) {
  const std::optional<Column> loose = has(name) ? std::nullopt : loosely_named(name);
  return loose && !facts_[loose->slot].is_named_exactly ? replace(*loose, kind) : add(name, kind);
}

Slot Schema::replace(const Column& column, ValueType kind) {
  return replace_with(column, add_slot(column.name, kind));
}

Slot Schema::replace_with(const Column& column, Slot slot) {
  slots_[slot].used = true;
  if (const size_t place = place_of(column); place < columns_.size()) {
    columns_[place].slot = slot;
  } else if (const auto within = parent_of(column.name)) {
    const auto& [parent, path] = *within;
    const Slot patched = add_patched(parent);
    nested_.push_back({.action = NestedSlot::Action::set,
                       .slot = patched,
                       .after = slot,
                       .parent = parent.slot,
                       .path = path,
                       .value = slot});
    replace_with(parent, patched);
    update_keys_above(slot);
  } else {
    if (late_leaves_ != no_slot) reserve_names({column.name});
    append({column.name, slot});
  }
  return slot;
}

void Schema::choose(std::vector<Column> columns) {
  takes_any_name_ &= columns.empty();
  refuse_late_keys_under_all();
  forget_late_keys();
  set_columns(std::move(columns));
}

void Schema::set_columns(std::vector<Column> columns) {
  const std::vector<Column> before = std::exchange(columns_, {});
  places_.clear();
  for (Column& column : columns) append(std::move(column));
  for (const Column& column : before) {
    if (!has(column.name)) removed_by_[column.name] = step_label_;
  }
}

Slot Schema::unknown_members() {
  if (flat_members_ != no_slot) {
    use(flat_members_);
    return flat_members_;
  }
  if (!keeps_unknown_ || !is_json_) return no_slot;
  if (unknown_members_ == no_slot) unknown_members_ = add_implied_slot({});
  use(unknown_members_);
  return unknown_members_;
}

// If several columns are named x, this finds the first. loosely_named() finds the others, as x_2
// and so on.
Slot Schema::visible_slot(std::string_view name) const {
  const auto [first, end] = places_.equal_range(name);
  return first == end ? no_slot : columns_[first->second].slot;
}

// A column's name may itself hold dots, so the longest one that begins `name` is taken.
std::optional<std::pair<Column, std::string>> Schema::parent_of(std::string_view name) const {
  if (!may_nest_) return std::nullopt;
  for (size_t dot = name.rfind('.'); dot != name.npos && dot > 0; dot = name.rfind('.', dot - 1)) {
    Column parent{std::string(name.substr(0, dot)), visible_slot(name.substr(0, dot))};
    if (parent.slot == no_slot) parent = loosely_named(parent.name).value_or(parent);
    if (parent.slot == no_slot || type_of(parent.slot) != ValueType::field ||
        dot + 1 == name.size())
      continue;
    return std::pair(parent, std::string(name.substr(dot + 1)));
  }
  return std::nullopt;
}

Reading& Schema::census_of(Slot slot, ValueType kind) {
  Reading*& reading = kind == ValueType::number ? censuses_[slot].numbers : censuses_[slot].times;
  if (reading == nullptr) {
    reading = &audit_.add_reading(name_of(slot), kind);
    reading->is_only_key = true;
  }
  return *reading;
}

const Reading& Schema::read_as(ValueType kind, Slot slot) {
  Reading& reading = census_of(slot, kind);
  reading.is_only_key = false;
  censuses_[slot].keeps_values = true;
  return reading;
}

void Schema::order_by(Slot slot) {
  if (type_of(slot) != ValueType::field) return;
  for (const ValueType kind : {ValueType::number, ValueType::time}) census_of(slot, kind);
}

void Schema::match_by(Slot slot) {
  if (type_of(slot) != ValueType::field || censuses_[slot].spacing) return;
  const Counter seen = audit_.add_counters(2);
  censuses_[slot].spacing = seen;
  audit_.keys.push_back({name_of(slot), seen});
}

std::string Schema::shown_columns() const {
  constexpr size_t most_shown = 30;
  std::vector<std::string> shown;
  for (const Column& column : std::span(columns_).first(std::min(columns_.size(), most_shown)))
    shown.push_back(in_quotes(column.name));
  if (columns_.size() > most_shown)
    shown.push_back(fmt::format("and {} more", columns_.size() - most_shown));
  return shown.empty() ? "none" : join(shown, ", ");
}

void Schema::fail_unknown(std::string_view name) const {
  // A nested name went with the column that held it.
  for (const std::string_view whole : {name, name.substr(0, name.find('.'))}) {
    const auto removed = removed_by_.find(whole);
    if (removed == removed_by_.end() || has(whole)) continue;
    throw usage_error("there is no column {} after {}. The columns that are left are {}",
                      in_quotes(whole), removed->second, shown_columns());
  }
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.name);
  const bool is_positional =
      name.starts_with('c') && name.size() > 1 && std::ranges::all_of(name.substr(1), is_digit);
  if (is_positional && !is_json_ && !has("c1")) {
    throw usage_error(
        "unknown column {}. The table has names; if its first row is data, give --no-header. "
        "The columns are {}",
        in_quotes(name), shown_columns());
  }
  const std::string nearest = nearest_name(name, names);
  throw usage_error(
      "unknown column {}{} The columns are {}{}", in_quotes(name),
      nearest.empty() ? "." : fmt::format("; did you mean {}?", in_quotes(nearest)),
      shown_columns(),
      is_json_ && nearest.empty() ? ". Name a key that the first rows lack with --columns" : "");
}

}  // namespace mrclean
