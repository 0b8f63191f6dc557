#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/field.h"

namespace mrclean {

// A place within JSON, such as user.geo.city or items.0.name. A key that itself has dots comes
// before a nested one, and of a repeated key the last counts.
class JsonPath {
 public:
  explicit JsonPath(std::string_view path);

  // Absent if `parent` has no such place. It is a view of the parent or of `arena`.
  Field get(const Field& parent, Arena& arena) const;

  // Appends the parent with `value` in that place, or with the place removed if the value is
  // absent. Objects are made on the way. Returns false if something else is in the way of a value.
  bool put(const Field& parent, const Field& value, Bytes& out) const;

 private:
  Bytes escaped_;
};

// What is left of the path below a key or index: empty if it is the whole path.
inline std::optional<std::string_view> path_below(std::string_view key, std::string_view path) {
  if (key.size() > path.size() ||
      (key.size() < path.size() && (path[key.size()] != '.' || key.size() + 1 == path.size())) ||
      !path.starts_with(key))
    return std::nullopt;
  return path.substr(std::min(key.size() + 1, path.size()));
}

// The keys that some JSON values have, in the order of their coming, and so on within those.
struct KeyTree {
  std::string key;  // empty for the elements of an array
  std::vector<KeyTree> children;

  KeyTree& child(std::string_view name);
  void learn(const Field& value);

  // Null if none was seen.
  const KeyTree* find(std::string_view path) const;
  // A path that was seen, of which this may be a misspelling, or else nothing.
  std::string nearest(std::string_view path) const;
};

}  // namespace mrclean
