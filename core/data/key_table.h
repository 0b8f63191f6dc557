#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "core/data/packing.h"

namespace mrclean {

struct HashedKey {
  std::string_view key;  // padded
  uint64_t hash;
};

// Of padded text.
uint64_t hash_of(std::string_view key);

// The text of `slots` in each live row as one key, indexed by Row. It lives as long as the batch's.
// Each field is packed but the last, so the key of one column is its text.
std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots);

// Takes the next field off such a key.
inline std::string_view take_key_field(std::string_view& key, bool is_last) {
  if (is_last) return key;
  const char* next = key.data();
  const std::string_view text = unpack_field(next).text();
  key = {next, key.end()};
  return text;
}

// A map from keys to some bytes each, by open addressing. It holds less than 4 GiB. Once it is
// filled, any number of threads may search it. Entries lie one after another:
//
//   | key size: 32 bits | key | up to 7 bytes to align the value | value |
class KeyTable {
 public:
  // Where a value is. Unlike its address, it does not change as the table grows.
  using Handle = uint32_t;
  static constexpr Handle absent = 0;

  // A table that turns out large sets addresses aside for `most_bytes`, and so need not move.
  explicit KeyTable(size_t most_bytes = 0) : most_bytes_(most_bytes) {}

  // For an empty table: makes room for so many keys, which with their values take about `bytes`.
  void reserve(size_t count, size_t bytes);

  // Asks memory for what these keys will need, where the table has outgrown the cache. `keys` is
  // indexed by Row.
  void prefetch(Rows rows, std::span<const HashedKey> keys, size_t value_size) const;
  // The same for one key. The cell must have come before the entry can be asked for.
  void prefetch_cell(uint64_t hash) const { prefetch_near(&cells()[home(check_of(hash))]); }
  void prefetch_entry(uint64_t hash, size_t value_size) const {
    constexpr size_t cache_line = 64;
    const uint32_t check = check_of(hash);
    const size_t at = home(check);
    const Cell cell = cells()[cells()[at].check == check ? at : home(at + 1)];
    const char* entry = entries_.data() + (cell.check == check ? cell.offset : 0);
    for (size_t offset = 0; offset < value_size + cache_line; offset += cache_line)
      prefetch_near(entry + offset);
  }
  Handle find(const HashedKey& wanted) const { return value_of(cells()[search(wanted)], wanted); }
  // A key that is not there yet gets `value`.
  Handle find_or_add(const HashedKey& wanted, std::string_view value) {
    const size_t at = search(wanted);
    return cells()[at].check != 0 ? value_of(cells()[at], wanted) : add(at, wanted, value);
  }
  char* value(Handle handle) { return entries_.data() + handle; }
  const char* value(Handle handle) const { return entries_.data() + handle; }

  // Calls `visit(key, value)` in the order of adding. It must return the size of the value.
  template <typename Visit>
  void for_each_entry(Visit visit) {
    for (size_t offset = 0; offset < entries_.size();) {
      const std::string_view key = key_at(offset);
      const Handle handle = value_offset(offset, key);
      offset = handle + visit(key, value(handle));
    }
  }
  // The same where all values have one size.
  template <typename Visit>
  void for_each(size_t value_size, Visit visit) {
    for_each_entry([&](std::string_view key, char* value) {
      visit(key, value);
      return value_size;
    });
  }

  size_t size() const { return size_; }
  size_t footprint() const { return entries_.size() + cell_bytes_.size(); }

 private:
  struct Cell {
    uint32_t check;  // half of the hash; 0 in a free cell
    uint32_t offset;
  };

  // While it is small, room is cheaper than a second probe.
  size_t cells_for_each_key() const { return cells().size() < 8192 ? 12 : 3; }
  static uint32_t check_of(uint64_t hash) { return static_cast<uint32_t>(hash) | 1U << 31; }
  static Handle value_offset(size_t offset, std::string_view key) {
    return static_cast<Handle>((offset + sizeof(uint32_t) + key.size() + 7) / 8 * 8);
  }
  static Handle value_of(Cell cell, const HashedKey& wanted) {
    return cell.check == 0 ? absent : value_offset(cell.offset, wanted.key);
  }
  std::span<Cell> cells() const { return cell_bytes_.as_array<Cell>(); }
  size_t home(uint32_t check) const { return check & (cells().size() - 1); }
  std::string_view key_at(size_t offset) const {
    return {entries_.data() + offset + sizeof(uint32_t), load<uint32_t>(entries_.data() + offset)};
  }
  // The key's cell, or the free one where it would be put.
  size_t search(const HashedKey& wanted) const {
    const uint32_t check = check_of(wanted.hash);
    for (size_t at = home(check);; at = (at + 1) & (cells().size() - 1)) {
      const Cell cell = cells()[at];
      if (cell.check == check ? equal_padded(wanted.key, key_at(cell.offset)) : cell.check == 0)
        return at;
    }
  }
  Handle add(size_t at, const HashedKey& added, std::string_view value);
  void grow();

  size_t most_bytes_;
  Bytes cell_bytes_ = Bytes::zeros(64 * sizeof(Cell));
  Bytes entries_;
  size_t size_ = 0;
  size_t reserved_count_ = 0;
};

}  // namespace mrclean
