#include "core/value/key_tree.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/json/json_path.h"
#include "core/json/json_text.h"
#include "core/value/time.h"

namespace mrclean {
namespace {

// Tells whether a value is a time, with either its day or its month first.
bool is_time(const Field& value) {
  if (!value.is_string() || !may_be_time(value.text())) return false;
  CivilTime time;
  Fit fit{};
  return parse_time(value.text(), {}, time, fit) || fit == Fit::only_other;
}

// Returns the child that a path goes through, and leaves in `path` what is below it. Returns null,
// and leaves the path alone, if there is none.
template <typename Tree>
Tree* step_into(Tree& tree, std::string_view& path) {
  MemberChoice choice(path);
  Tree* member = nullptr;
  Tree* elements = nullptr;
  for (Tree& child : tree.children) {
    if (child.key.empty()) {
      elements = &child;
    } else if (choice.takes(child.key)) {
      member = &child;
    }
  }
  if (member != nullptr) {
    path = choice.below();
    return member;
  }
  const std::optional<ElementPath> element = element_path(path);
  if (elements == nullptr || !element) return nullptr;
  path = element->below;
  return elements;
}

// Returns the last known place on the path, and leaves in `path` what is below it.
template <typename Tree>
Tree& follow(Tree& tree, std::string_view& path) {
  Tree* known = &tree;
  while (!path.empty()) {
    Tree* next = step_into(*known, path);
    if (next == nullptr) break;
    known = next;
  }
  return *known;
}

}  // namespace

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
    KeyTree& inner = child(name.empty() ? name : unescape_json(name, arena));
    inner.learn(json_field(item, arena));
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
  const auto nearest_below = [&](const std::string& name, std::string_view rest) {
    const std::string below = find(name)->nearest(rest);
    return below.empty() ? std::string() : name + '.' + below;
  };
  std::vector<std::string> names;
  for (const KeyTree& each : children) names.push_back(each.key.empty() ? "0" : each.key);

  const std::string_view first = path.substr(0, path.find('.'));
  const bool is_known = find(first) != nullptr;
  // The user may have left out an array's index, and written items.name for items.0.name.
  const bool is_array = names == std::vector<std::string>{"0"};
  if (is_array && !is_known) return nearest_below("0", path);

  std::string name = is_known ? std::string(first) : nearest_name(first, names);
  if (name.empty() || first == path) return name;
  return nearest_below(name, path.substr(first.size() + 1));
}

}  // namespace mrclean
