#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/data/batch.h"
#include "core/profile/profile.h"

namespace mrclean {

// An object with more keys than this in the first rows is a map. Its keys get no columns, and none
// of them counts as late.
inline constexpr size_t most_keys_of_record = 100;

// Finds the keys of JSON that the profile has no column for, since the first rows lack them. As in
// the profile's columns, an array's first element stands for them all. Workers may share one.
struct LateKeyFinder {
  // A column that may hold objects, and the keys that the first rows have shown within it.
  struct Parent {
    std::string name;
    Slot slot;
    KeyTree keys;
  };

  // `places` is indexed by Row.
  void find(Batch& batch, const RowPlace* places, LateKeys& found) const;

  Slot unknown_members = no_slot;  // see Schema::unknown_members()
  std::vector<Parent> parents{};
  std::set<std::string> column_names{};  // a path that the user has named is not late
};

}  // namespace mrclean
