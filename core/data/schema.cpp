#include "core/data/schema.h"

#include <set>

#include "core/base/caret.h"
#include "core/base/text.h"
#include "core/data/names.h"

namespace mrclean {

Schema::Schema(const std::vector<std::string>& input_names, bool is_json, const Dialect& dialect)
    : dialect_(std::make_shared<Dialect>(dialect)),
      is_json_(is_json),
      takes_any_name_(input_names.empty()) {
  for (const std::string& name : input_names) append({name, add_input(name)});
}

void Schema::append(Column column) {
  places_.emplace(column.name, columns_.size());
  columns_.push_back(std::move(column));
}

Slot Schema::add_input(const std::string& name) {
  const Slot slot = add_slot(name);
  facts_[slot] = {.is_input = true};
  return slot;
}

Slot Schema::find(std::string_view name) {
  Slot slot = visible_slot(name);
  if (slot == no_slot && is_json_) slot = nested_slot(name);
  if (slot == no_slot && takes_any_name_) {
    slot = add_input(std::string(name));
    append({std::string(name), slot});
  }
  if (slot == no_slot) fail_unknown(name);
  use(slot);
  return slot;
}

// `part` is a view of `list`.
std::vector<Column> Schema::find_part(std::string_view list, std::string_view part) try {
  if (part == "*") {
    for (const Column& column : columns_) use(column.slot);
    return columns_;
  }
  const std::string name = plain_name(part);
  return {{name, find(name)}};
} catch (const Error& error) {
  throw error_with_caret(error.what(), list, static_cast<size_t>(trim(part).data() - list.data()));
}

std::vector<Column> Schema::find_columns(std::string_view list) {
  std::vector<Column> found;
  std::set<std::pair<Slot, std::string>> seen;
  for (const std::string_view part : split_list(list)) {
    for (Column& column : find_part(list, part)) {
      if (seen.emplace(column.slot, column.name).second) found.push_back(std::move(column));
    }
  }
  return found;
}

Slots Schema::find_all(std::string_view list) {
  Slots slots;
  for (const Column& column : find_columns(list)) slots.push_back(column.slot);
  return slots;
}

std::vector<Column> Schema::used_inputs() const {
  std::vector<Column> inputs;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (facts_[slot].is_input && is_used(slot)) inputs.push_back({name_of(slot), slot});
  }
  return inputs;
}

Slot Schema::add_slot(std::string name, ValueType kind) {
  slots_.push_back({std::move(name), type(kind)});
  facts_.push_back({.born = carried_.size()});
  return static_cast<Slot>(slots_.size() - 1);
}

Slot Schema::set(const std::string& name, ValueType kind) {
  return replace({name, visible_slot(name)}, kind);
}

Slot Schema::replace(const Column& column, ValueType kind) {
  const Slot slot = add_slot(column.name, kind);
  use(slot);
  for (auto [same, end] = places_.equal_range(column.name); same != end; ++same) {
    if (columns_[same->second].slot == column.slot) return columns_[same->second].slot = slot;
  }
  append({column.name, slot});
  return slot;
}

void Schema::choose(std::vector<Column> columns) {
  takes_any_name_ &= columns.empty();
  keeps_unknown_ = false;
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

void Schema::select(std::string_view list) {
  std::set<std::string> names;
  std::vector<Column> chosen;
  for (const std::string_view part : split_list(list)) {
    const size_t equals = find_outside_backquotes(part, '=');
    std::vector<Column> next =
        find_part(list, part.substr(equals == std::string_view::npos ? 0 : equals + 1));
    if (equals != std::string_view::npos) {
      for (Column& column : next) column.name = plain_name(part.substr(0, equals));
    }
    for (const Column& column : next) {
      if (names.insert(column.name).second) continue;
      throw usage_error("the column {} is selected twice; rename one, as in new=old",
                        in_quotes(column.name));
    }
    chosen.insert(chosen.end(), next.begin(), next.end());
  }
  choose(std::move(chosen));
}

Slot Schema::visible_slot(std::string_view name) const {
  if (const auto refusal = refused_.find(name); refusal != refused_.end()) {
    throw usage_error("{}", refusal->second);
  }
  if (places_.count(name) > 1) {
    throw usage_error("several columns are named {}; rename them with --header --columns",
                      in_quotes(name));
  }
  const auto place = places_.find(name);
  return place == places_.end() ? no_slot : columns_[place->second].slot;
}

Slot Schema::nested_slot(std::string_view name) {
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    const Slot parent = visible_slot(name.substr(0, dot));
    if (parent == no_slot || !facts_[parent].is_input) continue;
    const std::string path = name_of(parent) + std::string(name.substr(dot));
    for (Slot slot = 0; slot < slots_.size(); ++slot) {
      if (facts_[slot].is_input && name_of(slot) == path) return slot;
    }
    return add_input(path);
  }
  return no_slot;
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
