#include "core/json/json_path.h"

#include <fmt/format.h>

#include <charconv>

#include "core/base/text.h"
#include "core/json/json_text.h"
#include "core/value/time.h"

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
  while (!path.empty() && !json.empty()) {
    std::string_view inner;
    if (json.front() == '{') {
      MemberChoice choice(path);
      for_each_json_item(json, [&](std::string_view key, std::string_view value) {
        if (choice.takes(key)) inner = value;
        return true;
      });
      path = choice.below();
    } else if (json.front() == '[') {
      size_t index = index_in(path, path);
      for_each_json_item(json, [&](std::string_view /*key*/, std::string_view value) {
        if (index-- == 0) inner = value;
        return inner.empty();
      });
    }
    json = inner;
  }
  return json;
}

// In either order of day and month.
bool is_time(const Field& value) {
  if (!value.is_string() || !may_be_time(value.text())) return false;
  CivilTime time;
  Fit fit{};
  return parse_time(value.text(), {}, time, fit) || fit == Fit::only_other;
}

// The child that a path goes through, or null. Leaves in `path` what is below it.
template <typename Tree>
Tree* step_into(Tree& tree, std::string_view& path) {
  MemberChoice choice(path);
  Tree* member = nullptr;
  Tree* element = nullptr;
  for (Tree& child : tree.children) {
    if (child.key.empty()) {
      element = &child;
    } else if (choice.takes(child.key)) {
      member = &child;
    }
  }
  if (member != nullptr) {
    path = choice.below();
    return member;
  }
  std::string_view below;
  if (element == nullptr || index_in(path, below) == npos) return nullptr;
  path = below;
  return element;
}

// The last place on the path that is known. Leaves in `path` what is below it.
template <typename Tree>
Tree& follow(Tree& tree, std::string_view& path) {
  Tree* known = &tree;
  while (Tree* next = path.empty() ? nullptr : step_into(*known, path)) known = next;
  return *known;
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

std::string escaped_for_json(std::string_view text) {
  Bytes quoted;
  append_json_string(quoted, Bytes(text).view());
  return std::string(quoted.view().substr(1, quoted.size() - 2));
}

JsonPath::JsonPath(std::string_view path) : escaped_(escaped_for_json(path)) {}

Field JsonPath::get(const Field& parent, Arena& arena) const {
  const std::string_view found = is_json_container(parent) ? find_in(parent.text(), escaped_) : "";
  return found.empty() ? Field(FieldKind::absent) : json_field(found, arena);
}

bool JsonPath::put(const Field& parent, const Field& value, Bytes& out) const {
  return (parent.size == 0 || is_json_container(parent)) &&
         put_in(parent.size == 0 ? "null" : parent.text(), escaped_, value, out);
}

KeyTree& KeyTree::child(std::string_view name) {
  const auto known = std::ranges::find(children, name, &KeyTree::key);
  return known != children.end() ? *known : children.emplace_back(std::string(name));
}

void KeyTree::learn(const Field& value) {
  // Objects that serve as maps could have any number of keys.
  constexpr size_t most_children = 2000;
  constexpr ptrdiff_t weight_of_others = 2;
  has_plain_values |= value.kind < FieldKind::null && !is_json_object(value);
  if (value.size == 0) return;
  lead_of_times += is_time(value) ? 1 : -weight_of_others;
  if (!is_json_container(value)) return;
  Arena arena;
  for_each_json_item(value.text(), [&](std::string_view name, std::string_view item) {
    child(name.empty() ? name : unescape_json(name, arena)).learn(json_field(item, arena));
    return children.size() < most_children;
  });
}

void KeyTree::merge(const KeyTree& other) {
  has_plain_values |= other.has_plain_values;
  lead_of_times += other.lead_of_times;
  for (const KeyTree& each : other.children) child(each.key).merge(each);
}

KeyTree& KeyTree::place(std::string_view path) {
  KeyTree* place = &follow(*this, path);
  if (path.empty()) return *place;
  for (const std::string& name : split(path, '.')) place = &place->child(name);
  return *place;
}

void KeyTree::add_named(std::string_view path) {
  KeyTree& known = follow(*this, path);
  if (!path.empty()) known.child(path);
}

void KeyTree::forget(std::string_view path) {
  KeyTree* inner = step_into(*this, path);
  if (inner == nullptr || inner->key.empty()) return;
  if (!path.empty()) return inner->forget(path);
  children.erase(children.begin() + (inner - children.data()));
}

const KeyTree* KeyTree::find(std::string_view path) const {
  const KeyTree& known = follow(*this, path);
  return path.empty() ? &known : nullptr;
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
