#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/field.h"

namespace mrclean {

// Any text as it stands between the quotes of a JSON string.
std::string escaped_for_json(std::string_view text);

// A place within JSON, such as user.geo.city or items.0.name. See MemberChoice.
class JsonPath {
 public:
  explicit JsonPath(std::string_view path);

  // Absent if `parent` has no such place. It is a view of the parent or of `arena`.
  Field get(const Field& parent, Arena& arena) const;

  // Appends the parent with `value` in that place, or with the place removed if the value is
  // absent. Objects are made on the way. Returns false if something else is in the way of a value.
  bool put(const Field& parent, const Field& value, Bytes& out) const;

 private:
  std::string escaped_;
};

// What is left of the path below a key or index: empty if it is the whole path.
inline std::optional<std::string_view> path_below(std::string_view key, std::string_view path) {
  if (key.size() > path.size() ||
      (key.size() < path.size() && (path[key.size()] != '.' || key.size() + 1 == path.size())) ||
      !path.starts_with(key))
    return std::nullopt;
  return path.substr(std::min(key.size() + 1, path.size()));
}

// The one rule for following a path into an object, whether that is text or has been scanned: a key
// that is the whole path comes before one that only begins it, and otherwise the last counts.
class MemberChoice {
 public:
  explicit MemberChoice(std::string_view path) : path_(path) {}

  // For each key in turn. Returns whether the path goes through it, unless a later one is taken.
  bool takes(std::string_view key) {
    const std::optional<std::string_view> below = path_below(key, path_);
    if (!below || (is_whole() && !below->empty())) return false;
    below_ = *below;
    has_any_ = true;
    return true;
  }
  bool has_any() const { return has_any_; }
  // What is left of the path below the chosen key.
  std::string_view below() const { return below_; }

 private:
  bool is_whole() const { return has_any_ && below_.empty(); }

  std::string_view path_;
  std::string_view below_;
  bool has_any_ = false;
};

// The keys that some JSON values have, in the order of their coming, and so on within those.
struct KeyTree {
  std::string key;  // empty for the elements of an array
  std::vector<KeyTree> children;
  bool has_plain_values = false;  // which are neither null nor objects
  ptrdiff_t lead_of_times = 0;    // over other values, which weigh twice as much

  bool holds_times() const { return lead_of_times > 0; }

  KeyTree& child(std::string_view name);
  void learn(const Field& value);
  void merge(const KeyTree& other);

  // These follow what a job does. The first makes the place if need be, as JsonPath::put() does.
  KeyTree& place(std::string_view path);
  // For a path that was never seen: what is unknown of it becomes one key.
  void add_named(std::string_view path);
  // The elements of an array keep their keys, since only one of them loses it.
  void forget(std::string_view path);

  // Null if none was seen.
  const KeyTree* find(std::string_view path) const;
  // A path that was seen, of which this may be a misspelling, or else nothing.
  std::string nearest(std::string_view path) const;
};

}  // namespace mrclean
