#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/field.h"

namespace mrclean {

// Returns any text as it would stand between the quotes of a JSON string.
std::string escaped_for_json(std::string_view text);

// A place within JSON, such as user.geo.city or items.0.name. A key may itself hold dots, so
// MemberChoice decides which member of an object the path goes through.
class JsonPath {
 public:
  explicit JsonPath(std::string_view path);

  // Returns the value at this place, as a view of the parent or of `arena`. It is absent if the
  // parent has no such place.
  Field get(const Field& parent, Arena& arena) const;

  // Appends the parent with `value` in that place, or with the place removed if the value is
  // absent. Objects are made on the way. Returns false if something else is in the way of a value.
  bool put(const Field& parent, const Field& value, Bytes& out) const;

 private:
  std::string escaped_;
};

// Returns what is left of the path below a key, which is empty if the key is the whole path.
// Returns nothing if the path does not begin with the key.
inline std::optional<std::string_view> path_below(std::string_view key, std::string_view path) {
  const bool is_whole = key.size() == path.size();
  const bool ends_at_inner_dot = key.size() + 1 < path.size() && path[key.size()] == '.';
  if (!(is_whole || ends_at_inner_dot) || !path.starts_with(key)) return std::nullopt;
  return path.substr(std::min(key.size() + 1, path.size()));
}

// A path, taken as the index of an array's element and what lies below that.
struct ElementPath {
  size_t index;
  std::string_view below;
};

// Returns nothing unless the first part of the path is a number.
std::optional<ElementPath> element_path(std::string_view path);

// The one rule for following a path into an object, be that text, a scanned record or a KeyTree. A
// key that is the whole path wins over one that only begins it, and otherwise the last key wins.
class MemberChoice {
 public:
  explicit MemberChoice(std::string_view path) : path_(path) {}

  // Call it with each key in turn. The path goes through the last for which it returns true.
  bool takes(std::string_view key) {
    const std::optional<std::string_view> below = path_below(key, path_);
    if (!below || (is_whole() && !below->empty())) return false;
    below_ = *below;
    has_any_ = true;
    return true;
  }
  bool has_any() const { return has_any_; }
  // Returns what is left of the path below the chosen key.
  std::string_view below() const { return below_; }

 private:
  bool is_whole() const { return has_any_ && below_.empty(); }

  std::string_view path_;
  std::string_view below_;
  bool has_any_ = false;
};

}  // namespace mrclean
