#include <algorithm>
#include <set>
#include <tuple>

#include "core/base/caret.h"
#include "core/data/name_pattern.h"
#include "core/data/names.h"
#include "core/data/schema.h"

// The members of Schema that take a list of columns. An item of a list is a name, a pattern with
// stars, a range a..b, or one of those after a !, which takes its columns out again.
namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view range_sign = "..";

bool has_star(std::string_view item) { return find_outside_backquotes(item, '*') != npos; }

// Where the item could be parted into the two ends of a range. Names may hold dots too.
std::vector<size_t> range_signs(std::string_view item) {
  std::vector<size_t> signs;
  bool is_quoted = false;
  for (size_t at = 0; at < item.size(); ++at) {
    if (item[at] == '`') is_quoted = !is_quoted;
    if (!is_quoted && item.substr(at).starts_with(range_sign)) signs.push_back(at);
  }
  return signs;
}

// `item` is a view of `list`.
Error mistake_at(std::string_view list, std::string_view item, std::string_view what) {
  return error_with_caret(what, list, static_cast<size_t>(trim(item).data() - list.data()));
}

// Answers dplyr's a:b and -x, for which the nearest name would be bad advice.
void refuse_foreign_item(std::string_view item, const Schema& schema) {
  if (item.starts_with('-') && schema.has(item.substr(1))) {
    throw usage_error("unknown column {0}; write '!{1}' to leave it out, or {1}:desc in a --sort",
                      in_quotes(item), item.substr(1));
  }
  const size_t colon = item.find(':');
  if (colon != npos && schema.has(item.substr(0, colon)) && schema.has(item.substr(colon + 1))) {
    throw usage_error("unknown column {}; for a range, write {}..{}", in_quotes(item),
                      item.substr(0, colon), item.substr(colon + 1));
  }
}

// A list takes whole values, so ! cannot take a nested key out of the object that holds it.
void refuse_held(const Column& nested, std::span<const ListedColumn> listed, std::string_view list,
                 std::string_view item) {
  const std::string name = loose_name(nested.name);
  for (const ListedColumn& each : listed) {
    if (!name.starts_with(loose_name(each.column.name) + '.')) continue;
    throw mistake_at(
        list, item,
        message("{} lies within {}, which the list takes whole; --drop removes a nested key",
                in_quotes(nested.name), in_quotes(each.column.name)));
  }
}

// Orders names so that an array's later elements come first, and a place before what holds it.
bool is_dropped_sooner(const Column& a, const Column& b) {
  const auto is_less = [](const std::string& left, const std::string& right) {
    return std::pair(left.size(), left) < std::pair(right.size(), right);
  };
  return std::ranges::lexicographical_compare(split(b.name, '.'), split(a.name, '.'), is_less);
}

}  // namespace

bool Schema::is_one_name(std::string_view item) const {
  item = trim(item);
  if (item == "*") return false;
  const bool has_signs = item.starts_with('!') || has_star(item) || !range_signs(item).empty() ||
                         find_outside_backquotes(item, ',') != npos;
  return !has_signs || is_visible(plain_name(item));
}

std::vector<Column> Schema::match_pattern(std::string_view item) {
  for (const bool is_loose : {false, true}) {
    const NamePattern pattern(item, is_loose);
    std::vector<Column> found = is_loose ? std::vector<Column>() : match_nested(item);
    const bool is_nested = !found.empty();
    std::ranges::copy_if(columns_, std::back_inserter(found),
                         [&](const Column& column) { return pattern.matches(column.name); });
    if (found.empty()) continue;
    if (!is_nested) refuse_late_keys([pattern](auto key) { return pattern.matches(key); });
    return found;
  }
  if (takes_any_name_) return {};
  if (item.ends_with(".*")) {
    const std::string parent = plain_name(item.substr(0, item.size() - 2));
    if (may_nest_ && is_visible(parent))
      throw usage_error("{} has no keys in the first rows", in_quotes(parent));
  }
  throw usage_error("no column matches {}. The columns are {}", in_quotes(item), shown_columns());
}

// A range may run backwards, and an end that is left out is the first or last column.
std::vector<Column> Schema::match_range(std::string_view item) {
  const auto ends_at = [&](size_t sign) {
    return std::pair(plain_name(item.substr(0, sign)),
                     plain_name(item.substr(sign + range_sign.size())));
  };
  const std::vector<size_t> signs = range_signs(item);
  const auto fitting = std::ranges::find_if(signs, [&](size_t sign) {
    const auto [from, to] = ends_at(sign);
    return is_visible(from) && is_visible(to);
  });
  const auto [from, to] = ends_at(fitting != signs.end() ? *fitting : signs.front());
  if (from.empty() && to.empty()) throw usage_error("a range needs an end, as in a..b");
  const auto place_of_end = [&](const std::string& name) {
    const size_t place = place_of(locate(name));
    if (place < columns_.size()) return place;
    throw usage_error("a range runs between whole columns, and {} is nested", in_quotes(name));
  };
  const size_t first = from.empty() ? 0 : place_of_end(from);
  const size_t last = to.empty() ? columns_.size() - 1 : place_of_end(to);
  // Late keys come after all others.
  if (to.empty()) refuse_late_keys([](std::string_view /*key*/) { return true; });
  const auto range =
      std::span(columns_).first(std::max(first, last) + 1).subspan(std::min(first, last));
  if (first <= last) return {range.begin(), range.end()};
  return {range.rbegin(), range.rend()};
}

// The item is a view of `list`, without any !.
std::vector<Column> Schema::match_item(std::string_view list, std::string_view item) try {
  item = trim(item);
  if (item == "*") return columns_;
  if (!is_one_name(item) && has_star(item)) return match_pattern(item);
  if (!is_one_name(item) && !range_signs(item).empty()) return match_range(item);
  if (!takes_any_name_ && !has(plain_name(item))) refuse_foreign_item(item, *this);
  return {locate(plain_name(item))};
} catch (const Error& error) {
  throw mistake_at(list, item, error.what());
}

// The same for a column under each of its spellings.
std::pair<size_t, std::string> Schema::identity_of(const Column& column) const {
  const size_t place = place_of(column);
  return {place, place < columns_.size() ? std::string() : column.name};
}

Schema::Matches Schema::match_list(std::string_view list, std::span<const std::string_view> items) {
  // A nested key that the list names is among those of a pattern, wherever the two stand.
  for (const std::string_view item : items) {
    if (is_one_name(item)) match_item(list, item);
  }
  Matches matches;
  const auto add = [&](const std::vector<Column>& columns, std::string_view item) {
    for (const Column& column : columns) matches.columns.push_back({column, item});
  };
  for (const std::string_view item : items) {
    if (!item.starts_with('!') || is_one_name(item)) {
      matches.takes_all |= item == "*";
      add(match_item(list, item), item);
      continue;
    }
    if (item.data() == trim(list).data()) {
      matches.takes_all = true;
      add(columns_, item);
    }
    std::set<std::pair<size_t, std::string>> unwanted;
    for (const Column& column : match_item(list, item.substr(1))) {
      unwanted.insert(identity_of(column));
      if (place_of(column) == columns_.size()) refuse_held(column, matches.columns, list, item);
    }
    std::erase_if(matches.columns, [&](const ListedColumn& listed) {
      return unwanted.contains(identity_of(listed.column));
    });
  }
  if (matches.columns.empty() && !columns_.empty() && !items.empty() && !takes_any_name_)
    throw mistake_at(list, items.back(), "this leaves no column in the list");
  return matches;
}

std::vector<ListedColumn> Schema::without_repeats(std::vector<ListedColumn> listed) const {
  std::set<std::pair<size_t, std::string>> seen;
  std::vector<ListedColumn> distinct;
  for (ListedColumn& each : listed) {
    if (seen.insert(identity_of(each.column)).second) distinct.push_back(std::move(each));
  }
  return distinct;
}

std::vector<ListedColumn> Schema::find_items(std::string_view list,
                                             std::span<const std::string_view> items) {
  Matches matches = match_list(list, items);
  step_takes_all_ |= matches.takes_all;
  for (const ListedColumn& listed : matches.columns) use(listed.column.slot);
  return std::move(matches.columns);
}

std::vector<Column> Schema::find_columns(std::string_view list) {
  std::vector<Column> found;
  for (ListedColumn& listed : without_repeats(find_items(list, split_list(list))))
    found.push_back(std::move(listed.column));
  return found;
}

Slots Schema::find_all(std::string_view list) {
  Slots slots;
  for (const Column& column : find_columns(list)) slots.push_back(column.slot);
  return slots;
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

  // A column that is named by itself stands there, so that 'id,*' and '*,id' move it.
  std::vector<ListedColumn> by_name;
  std::vector<ListedColumn> by_pattern;
  std::set<std::string_view> patterns;
  for (const std::string_view item : plain_items) {
    if (!is_one_name(item)) patterns.insert(item);
  }
  for (ListedColumn& listed : matches.columns)
    (patterns.contains(listed.item) ? by_pattern : by_name).push_back(std::move(listed));
  std::set<std::pair<size_t, std::string>> taken;
  for (const ListedColumn& listed : by_name) taken.insert(identity_of(listed.column));
  std::vector<ListedColumn> all = renamed;
  all.insert(all.end(), by_name.begin(), by_name.end());
  std::set<std::string> names;
  const auto refuse_repeat = [](const Column& column) {
    return usage_error("the column {} is selected twice; rename one, as in new=old",
                       in_quotes(column.name));
  };
  for (const ListedColumn& listed : all) {
    if (!names.insert(listed.column.name).second) throw refuse_repeat(listed.column);
  }
  for (const ListedColumn& listed : by_pattern) {
    if (!taken.insert(identity_of(listed.column)).second) continue;
    // Columns that the input gave one name may keep it.
    if (names.contains(listed.column.name) && places_.count(listed.column.name) < 2)
      throw refuse_repeat(listed.column);
    all.push_back(listed);
  }
  std::ranges::stable_sort(all, {}, [](const ListedColumn& listed) { return listed.item.data(); });

  std::vector<Column> chosen;
  for (ListedColumn& listed : all) {
    use(listed.column.slot);
    chosen.push_back(std::move(listed.column));
  }
  if (!matches.takes_all) return choose(std::move(chosen));
  for (const ListedColumn& listed : renamed) reserve_names({listed.column.name});
  set_columns(std::move(chosen));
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
  std::vector<std::tuple<size_t, std::string, std::string_view>> changes;
  for (const std::string_view item : split_list(list)) {
    const size_t equals = find_outside_backquotes(item, '=');
    if (equals == npos || equals == 0) throw mistake_at(list, item, "write it as new=old");
    const std::vector<Column> old = match_item(list, item.substr(equals + 1));
    if (old.size() != 1 || place_of(old[0]) == columns_.size()) {
      throw mistake_at(
          list, item,
          "only one whole column can be renamed; move a nested value with --set and --drop");
    }
    changes.emplace_back(place_of(old[0]), plain_name(item.substr(0, equals)), item);
  }
  std::vector<Column> renamed = columns_;
  for (const auto& [place, name, item] : changes) renamed[place].name = name;
  set_columns(std::move(renamed));
  for (const auto& [place, name, item] : changes) {
    if (columns_[place].name != name)
      throw mistake_at(list, item, "this column is renamed twice; copy it with --set");
    if (places_.count(name) > 1) {
      throw mistake_at(
          list, item,
          message("two columns would be named {}; --drop the other first", in_quotes(name)));
    }
    reserve_names({name});
  }
}

}  // namespace mrclean
