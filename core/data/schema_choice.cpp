#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/data/names.h"
#include "core/data/schema.h"

// The members of Schema behind --select, --drop and --rename.
namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

// Orders names so that an array's later elements come first, and a place before what holds it.
bool is_dropped_sooner(const Column& a, const Column& b) {
  const auto is_less = [](const std::string& left, const std::string& right) {
    return std::pair(left.size(), left) < std::pair(right.size(), right);
  };
  return std::ranges::lexicographical_compare(split(b.name, '.'), split(a.name, '.'), is_less);
}

Error selected_twice(const Column& column) {
  return usage_error("the column {} is selected twice; rename one, as in new=old",
                     in_quotes(column.name));
}

}  // namespace

// Returns the columns of a --select in the order of its items, each once. `matched` has those of
// the `items` that rename nothing. A column that is named by itself stands there, and not also
// where a pattern matches it, so that 'id,*' and '*,id' move it.
std::vector<ListedColumn> Schema::selection_of(std::vector<ListedColumn> renamed,
                                               std::vector<ListedColumn> matched,
                                               std::span<const std::string_view> items) const {
  std::set<std::string_view> patterns;
  for (const std::string_view item : items) {
    if (!is_one_name(item)) patterns.insert(item);
  }
  std::vector<ListedColumn> selection = std::move(renamed);
  std::vector<ListedColumn> by_pattern;
  std::set<Identity> taken;
  for (ListedColumn& listed : matched) {
    if (patterns.contains(listed.item)) {
      by_pattern.push_back(std::move(listed));
    } else {
      taken.insert(identity_of(listed.column));
      selection.push_back(std::move(listed));
    }
  }
  std::set<std::string> names;
  for (const ListedColumn& listed : selection) {
    if (!names.insert(listed.column.name).second) throw selected_twice(listed.column);
  }
  for (ListedColumn& listed : by_pattern) {
    if (!taken.insert(identity_of(listed.column)).second) continue;
    // Columns that the input gave one name may keep it.
    if (names.contains(listed.column.name) && places_.count(listed.column.name) < 2)
      throw selected_twice(listed.column);
    selection.push_back(std::move(listed));
  }
  // The items are views of one list, so their addresses give their order.
  std::ranges::stable_sort(selection, {},
                           [](const ListedColumn& listed) { return listed.item.data(); });
  return selection;
}

void Schema::select(std::string_view list) {
  std::vector<std::string_view> plain_items;
  std::vector<ListedColumn> renamed;
  for (const std::string_view item : split_list(list)) {
    const size_t equals = find_outside_backquotes(item, '=');
    if (equals == npos) {
      plain_items.push_back(item);
      continue;
    }
    for (const Column& column : match_item(list, item.substr(equals + 1)))
      renamed.push_back({{plain_name(item.substr(0, equals)), column.slot}, item});
  }
  Matches matches = match_list(list, plain_items);

  std::vector<Column> chosen;
  for (ListedColumn& listed : selection_of(renamed, std::move(matches.columns), plain_items)) {
    use(listed.column.slot);
    chosen.push_back(std::move(listed.column));
  }
  if (!matches.takes_all) return choose(std::move(chosen));
  for (const ListedColumn& listed : renamed) reserve_names({listed.column.name});
  set_columns(std::move(chosen));
}

void Schema::remove(std::span<const Column> columns) {
  std::set<size_t> dropped;
  std::vector<Column> nested;
  for (const Column& column : columns) {
    if (const size_t place = place_of(column); place < columns_.size()) {
      dropped.insert(place);
    } else {
      nested.push_back(column);
    }
  }
  // In this order, no place has moved by the time that it is dropped.
  std::ranges::sort(nested, is_dropped_sooner);
  for (const Column& column : nested) {
    if (const auto within = parent_of(column.name)) drop_nested(within->first, within->second);
  }
  std::vector<Column> kept;
  for (size_t place = 0; place < columns_.size(); ++place) {
    if (!dropped.contains(place)) kept.push_back(columns_[place]);
  }
  set_columns(std::move(kept));
}

void Schema::drop(std::string_view list) {
  Matches matches = match_list(list, split_list(list));
  std::vector<Column> dropped;
  for (ListedColumn& listed : without_repeats(std::move(matches.columns)))
    dropped.push_back(std::move(listed.column));
  remove(dropped);
  if (columns_.empty() && !takes_any_name_) throw usage_error("no column would be left");
  if (matches.takes_all) forget_late_keys();
}

void Schema::rename(std::string_view list) {
  struct Renaming {
    size_t place;
    std::string name;
    std::string_view item;
  };
  std::vector<Renaming> changes;
  for (const std::string_view item : split_list(list)) {
    const size_t equals = find_outside_backquotes(item, '=');
    if (equals == npos || equals == 0) throw error_in_list(list, item, "write it as new=old");
    const std::vector<Column> old = match_item(list, item.substr(equals + 1));
    if (old.size() != 1 || place_of(old[0]) == columns_.size()) {
      throw error_in_list(
          list, item,
          "only one whole column can be renamed; move a nested value with --set and --drop");
    }
    changes.push_back({place_of(old[0]), plain_name(item.substr(0, equals)), item});
  }
  std::vector<Column> renamed = columns_;
  for (const auto& [place, name, item] : changes) renamed[place].name = name;
  set_columns(std::move(renamed));
  for (const auto& [place, name, item] : changes) {
    if (columns_[place].name != name)
      throw error_in_list(list, item, "this column is renamed twice; copy it with --set");
    if (places_.count(name) > 1) {
      throw error_in_list(
          list, item,
          message("two columns would be named {}; --drop the other first", in_quotes(name)));
    }
    reserve_names({name});
  }
}

}  // namespace mrclean
