#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/vector/lanes.h"
#include "core/collect/packing.h"

namespace mrclean {

struct HashedKey {
  std::string_view key;  // padded
  uint64_t hash;
};

uint64_t hash_of(std::string_view key);
// The text of `slots` in each live row, indexed by Row. It lives in the batch's arena.
std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots);

// One worker's map from keys to numbers, by open addressing. It holds less than 4 GiB.
class KeyTable {
 public:
  struct Found {
    uint64_t& number;  // lives until the next find_or_add()
    bool added;
  };

  void prefetch(uint64_t hash) const { __builtin_prefetch(&cells_[home(check_of(hash))]); }

  // A key that is not there yet gets `number`.
  Found find_or_add(const HashedKey& wanted, uint64_t number) {
    const uint32_t check = check_of(wanted.hash);
    for (size_t at = home(check);; at = (at + 1) & (cells_.size() - 1)) {
      const Cell cell = cells_[at];
      if (cell.check == check && equal_padded(wanted.key, entry(cell.offset).key())) {
        return {entry(cell.offset).number, false};
      }
      if (cell.check == 0) return {add(at, wanted, number), true};
    }
  }

  // Calls `visit` with each key, in the order of adding.
  template <typename Visit>
  void for_each_key(Visit visit) {
    for (size_t offset = 0; offset < entries_.size(); offset += entry(offset).stride()) {
      visit(entry(offset).key());
    }
  }

  size_t size() const { return size_; }
  size_t footprint() const { return entries_.size() + cells_.size() * sizeof(Cell); }
  void clear() { *this = {}; }

 private:
  struct Cell {
    uint32_t check;  // half of the hash; 0 in a free cell
    uint32_t offset;
  };
  // The key's bytes follow it.
  struct Entry {
    uint64_t number;
    uint64_t key_size;

    std::string_view key() const { return {reinterpret_cast<const char*>(this + 1), key_size}; }
    size_t stride() const { return sizeof(Entry) + (key_size + 7) / 8 * 8; }
  };

  static uint32_t check_of(uint64_t hash) { return static_cast<uint32_t>(hash) | 1U << 31; }
  size_t home(uint32_t check) const { return check & (cells_.size() - 1); }
  Entry& entry(size_t offset) { return *reinterpret_cast<Entry*>(entries_.data() + offset); }
  uint64_t& add(size_t at, const HashedKey& added, uint64_t number);
  void grow();

  std::vector<Cell> cells_ = std::vector<Cell>(64);
  Bytes entries_;
  size_t size_ = 0;
};

}  // namespace mrclean
