#include <algorithm>
#include <set>
#include <tuple>

#include "core/base/caret.h"
#include "core/data/names.h"
#include "core/data/schema.h"

namespace mrclean {

// The members of Schema that take a list of columns.

// `part` is a view of `list`.
std::vector<Column> Schema::find_part(std::string_view list, std::string_view part) try {
  if (part == "*") {
    for (const Column& column : columns_) use(column.slot);
    return columns_;
  }
  const std::string name = plain_name(part);
  if (!may_nest_ || !trim(part).ends_with(".*") || has(name)) return {find_column(name)};
  const std::string parent = plain_name(trim(part).substr(0, trim(part).size() - 2));
  const KeyTree* keys = keys_of(find(parent));
  std::vector<Column> found;
  for (const KeyTree& child :
       keys != nullptr ? std::span(keys->children) : std::span<const KeyTree>()) {
    if (!child.key.empty())
      found.push_back({parent + '.' + child.key, find(parent + '.' + child.key)});
  }
  if (found.empty() && !takes_any_name_)
    throw usage_error("{} has no keys in the first rows", in_quotes(parent));
  return found;
} catch (const Error& error) {
  throw error_with_caret(error.what(), list, static_cast<size_t>(trim(part).data() - list.data()));
}

// The same for a column whose values are not wanted, so that they need not be read.
std::vector<Column> Schema::find_unused(std::string_view list, std::string_view part) {
  const auto place = places_.find(plain_name(part));
  const bool is_plain = place != places_.end() && places_.count(place->first) == 1;
  return is_plain ? std::vector{columns_[place->second]} : find_part(list, part);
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

void Schema::select(std::string_view list) {
  std::set<std::string> names;
  std::vector<Column> chosen;
  for (const std::string_view part : split_list(list)) {
    const size_t equals = find_outside_backquotes(part, '=');
    std::vector<Column> next = find_part(list, part.substr(equals + 1));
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

// By its name if two columns share the slot. Otherwise the number of columns.
size_t Schema::place_of(const Column& column) const {
  for (auto [same, end] = places_.equal_range(column.name); same != end; ++same) {
    if (columns_[same->second].slot == column.slot) return same->second;
  }
  if (column.slot == no_slot || parent_of(column.name)) return columns_.size();
  return static_cast<size_t>(std::ranges::find(columns_, column.slot, &Column::slot) -
                             columns_.begin());
}

void Schema::drop(std::string_view list) {
  std::set<size_t> dropped;
  for (const std::string_view part : split_list(list)) {
    for (const Column& column : find_unused(list, part)) {
      if (const size_t place = place_of(column); place < columns_.size()) {
        dropped.insert(place);
      } else if (const auto within = parent_of(column.name)) {
        drop_nested(within->first, within->second);
      }
    }
  }
  if (dropped.size() == columns_.size() && !takes_any_name_)
    throw usage_error("no column would be left");
  std::vector<Column> kept;
  for (size_t place = 0; place < columns_.size(); ++place) {
    if (!dropped.contains(place)) kept.push_back(columns_[place]);
  }
  set_columns(std::move(kept));
}

void Schema::rename(std::string_view list) {
  std::vector<std::tuple<size_t, std::string, std::string_view>> changes;
  const auto mistake = [&](std::string_view part, const std::string& what) {
    return error_with_caret(what, list, static_cast<size_t>(part.data() - list.data()));
  };
  for (const std::string_view part : split_list(list)) {
    const size_t equals = find_outside_backquotes(part, '=');
    if (equals == part.npos || equals == 0) throw mistake(part, "write it as new=old");
    const std::vector<Column> old = find_unused(list, part.substr(equals + 1));
    if (old.size() != 1 || place_of(old[0]) == columns_.size())
      throw mistake(
          part, "only one whole column can be renamed; move a nested value with --set and --drop");
    changes.emplace_back(place_of(old[0]), plain_name(part.substr(0, equals)), part);
  }
  std::vector<Column> renamed = columns_;
  for (const auto& [place, name, part] : changes) renamed[place].name = name;
  set_columns(std::move(renamed));
  for (const auto& [place, name, part] : changes) {
    if (columns_[place].name != name)
      throw mistake(part, "this column is renamed twice; copy it with --set");
    if (places_.count(name) > 1)
      throw mistake(
          part, message("two columns would be named {}; --drop the other first", in_quotes(name)));
  }
}

}  // namespace mrclean
