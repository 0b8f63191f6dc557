#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/data/name_pattern.h"
#include "core/data/names.h"
#include "core/data/schema.h"

// The members of Schema that find the columns of a list. An item of a list is a name, a pattern
// with stars, a range a..b, or one of those after a !, which takes its columns out again.
namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view range_sign = "..";

bool has_star(std::string_view item) { return find_outside_backquotes(item, '*') != npos; }

// Returns where the item could be parted into the two ends of a range. Names may hold dots too.
std::vector<size_t> range_signs(std::string_view item) {
  std::vector<size_t> signs;
  bool is_quoted = false;
  for (size_t at = 0; at < item.size(); ++at) {
    if (item[at] == '`') is_quoted = !is_quoted;
    if (!is_quoted && item.substr(at).starts_with(range_sign)) signs.push_back(at);
  }
  return signs;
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
    throw error_in_list(
        list, item,
        message("{} lies within {}, which the list takes whole; --drop removes a nested key",
                in_quotes(nested.name), in_quotes(each.column.name)));
  }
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
  throw error_in_list(list, item, error.what());
}

Schema::Identity Schema::identity_of(const Column& column) const {
  const size_t place = place_of(column);
  return {place, place < columns_.size() ? std::string() : column.name};
}

Schema::Matches Schema::match_list(std::string_view list, std::span<const std::string_view> items) {
  // Finding a nested name adds it to the known keys. So the names go first, and a pattern then
  // matches them wherever it stands in the list.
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
    // A list that begins with ! starts from all the columns.
    if (item.data() == trim(list).data()) {
      matches.takes_all = true;
      add(columns_, item);
    }
    std::set<Identity> unwanted;
    for (const Column& column : match_item(list, item.substr(1))) {
      unwanted.insert(identity_of(column));
      if (place_of(column) == columns_.size()) refuse_held(column, matches.columns, list, item);
    }
    std::erase_if(matches.columns, [&](const ListedColumn& listed) {
      return unwanted.contains(identity_of(listed.column));
    });
  }
  if (matches.columns.empty() && !columns_.empty() && !items.empty() && !takes_any_name_)
    throw error_in_list(list, items.back(), "this leaves no column in the list");
  return matches;
}

std::vector<ListedColumn> Schema::without_repeats(std::vector<ListedColumn> listed) const {
  std::set<Identity> seen;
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

// The name is tried first, since two columns may share a slot.
size_t Schema::place_of(const Column& column) const {
  for (auto [same, end] = places_.equal_range(column.name); same != end; ++same) {
    if (columns_[same->second].slot == column.slot) return same->second;
  }
  if (column.slot == no_slot || parent_of(column.name)) return columns_.size();
  return static_cast<size_t>(std::ranges::find(columns_, column.slot, &Column::slot) -
                             columns_.begin());
}

}  // namespace mrclean
