#pragma once

#include <cstdint>
#include <string_view>

#include "core/sort/run.h"

namespace mrclean {

// The key that a block begins with. Of a long one only the start is at hand, and the rest is read
// from the block when a comparison needs it.
struct IndexKey {
  std::string_view start;  // padded
  size_t size = start.size();
  const Segment* segment = nullptr;  // holds the whole key
  uint64_t offset = 0;               // of the key in the segment

  bool is_whole() const { return start.size() == size; }
};

// Compares piece by piece, reading what the starts lack.
bool is_less_by_reading(const IndexKey& a, const IndexKey& b);

inline bool operator<(const IndexKey& a, const IndexKey& b) {
  return a.is_whole() && b.is_whole() ? less_padded(a.start, b.start) : is_less_by_reading(a, b);
}

// An IndexKey with its own copy of the start, so that it outlives the cursor that gave it.
class HeldKey {
 public:
  void hold(const IndexKey& key) {
    start_.clear();
    start_.append_padded(key.start);
    key_ = key;
  }
  IndexKey key() const { return {start_.view(), key_.size, key_.segment, key_.offset}; }

 private:
  Bytes start_;
  IndexKey key_;
};

}  // namespace mrclean
