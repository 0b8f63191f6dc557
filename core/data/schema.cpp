#include "core/data/schema.h"

#include <algorithm>
#include <set>

#include "core/base/caret.h"
#include "core/base/text.h"
#include "core/data/names.h"

namespace mrclean {

Schema::Schema(const std::vector<std::string>& input_names, bool is_json)
    : is_json_(is_json), takes_any_name_(input_names.empty()) {
  for (const std::string& name : input_names) columns_.push_back({name, add_input(name)});
}

Slot Schema::add_input(const std::string& name) {
  const Slot slot = add_slot(name);
  slots_[slot].is_input = true;
  return slot;
}

bool Schema::has(std::string_view name) const {
  return std::ranges::find(columns_, name, &Column::name) != columns_.end();
}

Slot Schema::find(std::string_view name) {
  Slot slot = visible_slot(name);
  if (slot == no_slot && is_json_) slot = nested_slot(name);
  if (slot == no_slot && takes_any_name_) {
    slot = add_input(std::string(name));
    columns_.push_back({std::string(name), slot});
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

std::vector<Slot> Schema::find_all(std::string_view list) {
  std::vector<Slot> slots;
  for (const Column& column : find_columns(list)) slots.push_back(column.slot);
  return slots;
}

std::vector<Column> Schema::used_inputs() const {
  std::vector<Column> inputs;
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (is_input(slot) && slots_[slot].used) inputs.push_back({name_of(slot), slot});
  }
  return inputs;
}

std::vector<std::string> Schema::slot_names() const {
  std::vector<std::string> names;
  names.reserve(slots_.size());
  for (const SlotFacts& slot : slots_) names.push_back(slot.name);
  return names;
}

Slot Schema::add_slot(std::string name, ValueType type) {
  slots_.push_back({std::move(name), type});
  return static_cast<Slot>(slots_.size() - 1);
}

Slot Schema::set(const std::string& name, ValueType type) {
  return replace({name, visible_slot(name)}, type);
}

Slot Schema::replace(const Column& column, ValueType type) {
  const Slot slot = add_slot(column.name, type);
  const auto old = std::ranges::find_if(columns_, [&](const Column& visible) {
    return visible.slot == column.slot && visible.name == column.name;
  });
  if (old == columns_.end()) {
    columns_.push_back({column.name, slot});
  } else {
    old->slot = slot;
  }
  return slot;
}

void Schema::select(std::string_view list) {
  std::vector<Column> chosen;
  for (const std::string_view part : split_list(list)) {
    const size_t equals = find_outside_backquotes(part, '=');
    std::vector<Column> next =
        find_part(list, part.substr(equals == std::string_view::npos ? 0 : equals + 1));
    if (equals != std::string_view::npos) {
      for (Column& column : next) column.name = plain_name(part.substr(0, equals));
    }
    for (const Column& column : next) {
      if (std::ranges::count(chosen, column.name, &Column::name) == 0) continue;
      throw usage_error("the column {} is selected twice; rename one, as in new=old",
                        in_quotes(column.name));
    }
    chosen.insert(chosen.end(), next.begin(), next.end());
  }
  replace_columns(std::move(chosen));
}

Slot Schema::visible_slot(std::string_view name) const {
  if (std::ranges::count(columns_, name, &Column::name) > 1) {
    throw usage_error("several columns are named {}; rename them with --header --columns",
                      in_quotes(name));
  }
  const auto column = std::ranges::find(columns_, name, &Column::name);
  return column == columns_.end() ? no_slot : column->slot;
}

Slot Schema::nested_slot(std::string_view name) {
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    const Slot parent = visible_slot(name.substr(0, dot));
    if (parent == no_slot || !is_input(parent)) continue;
    const std::string path = name_of(parent) + std::string(name.substr(dot));
    for (Slot slot = 0; slot < slots_.size(); ++slot) {
      if (is_input(slot) && name_of(slot) == path) return slot;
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
