#include "core/value/json_path.h"

#include <fmt/format.h>

#include <charconv>

#include "core/base/text.h"
#include "core/value/json_text.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

// npos unless the path begins with a number.
size_t index_in(std::string_view path, std::string_view& below) {
  const std::string_view first = path.substr(0, path.find('.'));
  size_t index = npos;
  below = path.substr(std::min(first.size() + 1, path.size()));
  return std::from_chars(first.begin(), first.end(), index).ptr == first.end() ? index : npos;
}

// Empty if there is nothing at the path.
std::string_view find_in(std::string_view json, std::string_view path) {
  std::string_view whole;
  std::string_view nested;
  if (json.front() == '{') {
    for_each_json_item(json, [&](std::string_view key, std::string_view value) {
      if (const auto below = path_below(key, path))
        below->empty() ? whole = value : nested = find_in(value, *below);
      return true;
    });
  } else if (json.front() == '[') {
    std::string_view below;
    size_t index = index_in(path, below);
    for_each_json_item(json, [&](std::string_view /*key*/, std::string_view value) {
      if (index-- != 0) return true;
      whole = below.empty() ? value : find_in(value, below);
      return false;
    });
  }
  return whole.empty() ? nested : whole;
}

bool put_in(std::string_view json, std::string_view path, const Field& value, Bytes& out) {
  const bool removes = value.kind == FieldKind::absent;
  if (path.empty()) {
    append_json_value(out, value);
    return true;
  }
  if (json == "null" && !removes) json = "{}";
  std::string_view below_index;
  size_t index = index_in(path, below_index);
  const bool is_object = json.front() == '{';
  if (!is_object && (json.front() != '[' || index == npos)) {
    out.append(json);
    return removes;
  }

  bool fits = true;
  bool is_found = false;
  const auto append_item = [&](std::string_view key, std::string_view item,
                               std::optional<std::string_view> below) {
    is_found |= below.has_value();
    if (below && below->empty() && removes) return true;
    if (is_object) out.end_at(fmt::format_to(out.room(key.size() + 3), "\"{}\":", key));
    below ? void(fits &= put_in(item, *below, value, out)) : out.append(item);
    out.push_back(',');
    return true;
  };
  out.push_back(json.front());
  if (json.size() > 2) {
    for_each_json_item(json, [&](std::string_view key, std::string_view item) {
      return append_item(key, item,
                         is_object      ? path_below(key, path)
                         : index-- == 0 ? std::optional(below_index)
                                        : std::nullopt);
    });
  }
  if (is_object && !is_found && !removes)
    append_item(path.substr(0, path.find('.')), "null", below_index);
  if (out.view().back() == ',') out.resize(out.size() - 1);
  out.push_back(json.back());
  return fits;
}

}  // namespace

JsonPath::JsonPath(std::string_view path) {
  Bytes quoted;
  append_json_string(quoted, Bytes(path).view());
  escaped_.append(quoted.view().substr(1, quoted.size() - 2));
}

Field JsonPath::get(const Field& parent, Arena& arena) const {
  const std::string_view found =
      is_json_container(parent) ? find_in(parent.text(), escaped_.view()) : "";
  return found.empty() ? Field(FieldKind::absent) : json_field(found, arena);
}

bool JsonPath::put(const Field& parent, const Field& value, Bytes& out) const {
  return (parent.size == 0 || is_json_container(parent)) &&
         put_in(parent.size == 0 ? "null" : parent.text(), escaped_.view(), value, out);
}

KeyTree& KeyTree::child(std::string_view name) {
  const auto known = std::ranges::find(children, name, &KeyTree::key);
  return known != children.end() ? *known : children.emplace_back(std::string(name));
}

void KeyTree::learn(const Field& value) {
  // Objects that serve as maps could have any number of keys.
  constexpr size_t most_children = 2000;
  if (!is_json_container(value)) return;
  Arena arena;
  for_each_json_item(value.text(), [&](std::string_view name, std::string_view item) {
    child(name.empty() ? name : unescape_json(name, arena)).learn(Field(item, FieldKind::literal));
    return children.size() < most_children;
  });
}

const KeyTree* KeyTree::find(std::string_view path) const {
  for (const KeyTree& each : children) {
    std::string_view below_index;
    const auto below = !each.key.empty()                     ? path_below(each.key, path)
                       : index_in(path, below_index) != npos ? std::optional(below_index)
                                                             : std::nullopt;
    if (const KeyTree* found = !below ? nullptr : below->empty() ? &each : each.find(*below))
      return found;
  }
  return nullptr;
}

std::string KeyTree::nearest(std::string_view path) const {
  const std::string_view first = path.substr(0, path.find('.'));
  std::vector<std::string> names;
  for (const KeyTree& each : children) names.push_back(each.key.empty() ? "0" : each.key);
  const bool is_list = names == std::vector<std::string>{"0"};
  std::string name = find(first) != nullptr ? std::string(first)
                     : is_list              ? "0"
                                            : nearest_name(first, names);
  if (name.empty() || (first == path && !(is_list && name != first))) return name;
  // A list's elements may have been taken for the list.
  const std::string below =
      find(name)->nearest(is_list && name != first ? path : path.substr(first.size() + 1));
  return below.empty() ? "" : name + '.' + below;
}

}  // namespace mrclean
