#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

// A summary of some JSON values: the keys that they have, in the order in which those first came,
// and under each key a summary of its values. All the elements of an array share one child.
struct KeyTree {
  std::string key;  // empty for the elements of an array
  std::vector<KeyTree> children;
  bool has_plain_values = false;  // which are neither null nor objects
  ptrdiff_t lead_of_times = 0;    // the count of times, less twice that of other values

  bool holds_times() const { return lead_of_times > 0; }

  // Adds the child if there is none of that name, which ends all references to its siblings.
  KeyTree& child(std::string_view name);
  void learn(const Field& value);
  void merge(const KeyTree& other);

  // Returns the tree at a path, and makes it if need be, as JsonPath::put() makes objects.
  KeyTree& place(std::string_view path);
  // Adds a path that the job names though no value had it. Its unknown end becomes one key.
  void add_named(std::string_view path);
  // Removes a path that the job drops. One through an array stays, as only one element loses it.
  void forget(std::string_view path);

  // Returns the tree at a path, or null if no value had that path.
  const KeyTree* find(std::string_view path) const;
  // Returns a known path of which this one may be a misspelling, or else an empty string.
  std::string nearest(std::string_view path) const;
};

}  // namespace mrclean
