#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "formats/json/object_parser.h"

// JSON lets an object have a key twice, but a row has room for only one of the values.
namespace mrclean {

// Finds the keys that one object repeats, in linear time. It is reused from object to object.
class RepeatedKeyFinder {
 public:
  bool has_repeated_key(const Members& members);

  // Whether a key has two different values, here or at any depth within, at a dotted path for which
  // `matters` holds. The members must be finished, as ObjectParser gives them.
  using PathTest = std::function<bool(std::string_view top_key, std::string_view path)>;
  bool has_conflict(const Members& members, Arena& arena, const PathTest& matters);

 private:
  class ConflictSearch;

  void begin_object(size_t member_count);
  // Takes an object's members in order. Returns the first that has this one's key, which is itself
  // unless the key is repeated.
  size_t add(const Members& members, size_t index);

  // A hash table by open addressing. Each bucket holds the index of a member.
  std::vector<uint32_t> buckets_;
};

}  // namespace mrclean
