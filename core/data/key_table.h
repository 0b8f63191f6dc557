#pragma once

#include <cassert>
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

// The key must be padded.
uint64_t hash_of(std::string_view key);

// Joins the text of `slots` into one key for each live row. The keys are indexed by Row, and live
// until the batch is cleared. Each field but the last is packed as by Packer::pack_text(), so the
// key of one column is just its text.
std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots);

// Takes the next field off a key that hash_columns() made.
inline std::string_view take_key_field(std::string_view& key, bool is_last) {
  if (is_last) return key;
  const char* next = key.data();
  const std::string_view text = unpack_field(next).text();
  key = {next, key.end()};
  return text;
}

// A map from keys to some bytes each, by open addressing. It holds less than 4 GiB. Once it is
// filled, any number of threads may search it.
//
// The index is an array of buckets, probed one after another. Each has half of a key's hash and the
// offset of its entry. The entries lie in one buffer, in the order in which they were added:
//
//   | key size: 32 bits | key | up to 7 bytes to align the value | value |
class KeyTable {
 public:
  // The offset of a value. Unlike its address, it does not change as the table grows.
  using Handle = uint32_t;
  static constexpr Handle absent = 0;

  // A table that turns out large sets addresses aside for `most_bytes`, and so need not move.
  explicit KeyTable(size_t most_bytes = 0) : most_bytes_(most_bytes) {}

  // Makes room in an empty table for `count` keys, which with their values take about `bytes`.
  void reserve(size_t count, size_t bytes);

  // Prefetches what a search for these keys will need, if the table has outgrown the cache. `keys`
  // is indexed by Row.
  void prefetch(Rows rows, std::span<const HashedKey> keys, size_t value_size) const;
  // These two prefetch for one key. prefetch_entry() reads the bucket that prefetch_bucket() asks
  // for, so it should come some time later.
  void prefetch_bucket(uint64_t hash) const { prefetch_near(&buckets()[home(check_of(hash))]); }
  void prefetch_entry(uint64_t hash, size_t value_size) const {
    constexpr size_t cache_line = 64;
    const uint32_t check = check_of(hash);
    const size_t at = home(check);
    // Nearly every key is in its home bucket or the next.
    const Bucket bucket = buckets()[buckets()[at].check == check ? at : after(at)];
    const char* entry = entries_.data() + (bucket.check == check ? bucket.offset : 0);
    for (size_t offset = 0; offset < value_size + cache_line; offset += cache_line)
      prefetch_near(entry + offset);
  }
  Handle find(const HashedKey& wanted) const { return value_of(buckets()[search(wanted)], wanted); }
  // A key that is not there yet gets `value`.
  Handle find_or_add(const HashedKey& wanted, std::string_view value) {
    const size_t at = search(wanted);
    return buckets()[at].check != 0 ? value_of(buckets()[at], wanted) : add(at, wanted, value);
  }
  // The address is good until the next key is added.
  char* value(Handle handle) {
    assert(handle <= entries_.size());
    return entries_.data() + handle;
  }
  const char* value(Handle handle) const {
    assert(handle <= entries_.size());
    return entries_.data() + handle;
  }

  // Calls `visit(key, value)` in the order of adding. It must return the size of the value.
  template <typename Visit>
  void for_each_entry(Visit visit) {
    for (size_t offset = 0; offset < entries_.size();) {
      const std::string_view key = key_at(offset);
      const Handle handle = value_offset(offset, key);
      offset = handle + visit(key, value(handle));
    }
  }
  // Calls `visit(key, value)` in the order of adding, in a table whose values all have one size.
  template <typename Visit>
  void for_each(size_t value_size, Visit visit) {
    for_each_entry([&](std::string_view key, char* value) {
      visit(key, value);
      return value_size;
    });
  }

  size_t size() const { return size_; }
  size_t footprint() const { return entries_.size() + bucket_bytes_.size(); }

 private:
  struct Bucket {
    uint32_t check;  // half of the hash; 0 in a free bucket
    uint32_t offset;
  };

  static constexpr size_t first_bucket_count = 64;
  static constexpr size_t value_alignment = alignof(uint64_t);

  // While the table is small, room is cheaper than a second probe.
  size_t buckets_for_each_key() const {
    constexpr size_t small_table = 8192;
    constexpr size_t sparse = 12;
    constexpr size_t dense = 3;
    return buckets().size() < small_table ? sparse : dense;
  }
  // The high bit keeps the check of a key from being 0.
  static uint32_t check_of(uint64_t hash) { return static_cast<uint32_t>(hash) | 1U << 31; }
  static Handle value_offset(size_t offset, std::string_view key) {
    const size_t key_end = offset + sizeof(uint32_t) + key.size();
    return static_cast<Handle>((key_end + value_alignment - 1) / value_alignment * value_alignment);
  }
  static Handle value_of(Bucket bucket, const HashedKey& wanted) {
    return bucket.check == 0 ? absent : value_offset(bucket.offset, wanted.key);
  }
  std::span<Bucket> buckets() const { return bucket_bytes_.as_array<Bucket>(); }
  size_t home(uint32_t check) const { return check & (buckets().size() - 1); }
  size_t after(size_t at) const { return (at + 1) & (buckets().size() - 1); }
  std::string_view key_at(size_t offset) const {
    return {entries_.data() + offset + sizeof(uint32_t), load<uint32_t>(entries_.data() + offset)};
  }
  // Returns the key's bucket, or the free one where it would be put.
  size_t search(const HashedKey& wanted) const {
    const uint32_t check = check_of(wanted.hash);
    for (size_t at = home(check);; at = after(at)) {
      const Bucket bucket = buckets()[at];
      if (bucket.check == check ? equal_padded(wanted.key, key_at(bucket.offset))
                                : bucket.check == 0)
        return at;
    }
  }
  Handle add(size_t at, const HashedKey& added, std::string_view value);
  void grow();

  size_t most_bytes_;
  Bytes bucket_bytes_ = Bytes::zeros(first_bucket_count * sizeof(Bucket));
  Bytes entries_;
  size_t size_ = 0;
  size_t reserved_count_ = 0;
};

}  // namespace mrclean
