#include "core/data/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <cassert>

#include "core/base/error.h"
#include "core/base/pages.h"

namespace mrclean {

namespace {

// Tells whether each field of the live rows fits in Lanes, and so can be copied in one move.
bool are_all_short(Batch& batch, std::span<const Slot> slots) {
  uint32_t size_bits = 0;
  for (const Slot slot : slots) {
    const Field* column = batch.text(slot);
#pragma GCC unroll 8
    for (const Row row : batch.rows()) size_bits |= column[row].size;
  }
  return size_bits < lane_count;
}

// Gives each row the key that pack_keys() would, where all the fields are short.
void pack_short_keys(const Packer& packer, const Field* last, Batch& batch,
                     std::span<HashedKey> keys) {
  static_assert(lane_count <= long_field && FieldKind::text == FieldKind{},
                "the lead byte of a short packed text must be just its size");
  const Rows rows = batch.rows();
  char* next = batch.arena().room(rows.size() * (packer.columns().size() + 1) * lane_count);
  for (const Row row : rows) {
    const char* start = next;
#pragma GCC unroll 4
    for (const Field* column : packer.columns()) {
      const Field field = column[row];
      const auto text = load<Lanes>(field.data);
      *next = static_cast<char>(field.size);
      store(next + 1, text);
      next += 1 + field.size;
    }
    store(next, load<Lanes>(last[row].data));
    next += last[row].size;
    keys[row].key = {start, next};
  }
  batch.arena().keep(next);
}

void pack_keys(const Packer& packer, const Field* last, Batch& batch, std::span<HashedKey> keys) {
  Arena& arena = batch.arena();
  for (const Row row : batch.rows()) {
    char* out = arena.room(packer.longest(row) + last[row].size);
    out = packer.pack_text(out, row);
    keys[row].key = arena.keep(copy_padded(out, last[row].text()));
  }
}

}  // namespace

// A short key is filled up with zeros to a fixed size, since a branch on its own size could not be
// predicted. The last byte then gets its size, so that "a" and "a\0" differ.
uint64_t hash_of(std::string_view key) {
  using Words = std::array<uint64_t, 4>;
  constexpr unsigned last_byte_shift = 56;
  if (key.size() >= sizeof(Words)) return XXH3_64bits(key.data(), key.size());
  // The mask begins as many bytes before the zeros as the key has.
  static constexpr std::array<int64_t, 8> ones_then_zeros{-1, -1, -1, -1};
  const char* mask = reinterpret_cast<const char*>(&ones_then_zeros[4]) - key.size();
  const auto word = [&](size_t index) {
    const size_t at = index * sizeof(uint64_t);
    return load<uint64_t>(key.data() + at) & load<uint64_t>(mask + at);
  };
  const Words words{word(0), word(1), word(2), word(3) | key.size() << last_byte_shift};
  return XXH3_64bits(words.data(), sizeof words);
}

[[gnu::flatten]] std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots) {
  const Rows rows = batch.rows();
  const std::span<HashedKey> keys = batch.arena().array<HashedKey>(batch.size());
  if (slots.empty()) {
    std::ranges::fill(keys, HashedKey{Field().text(), hash_of(Field().text())});
    return keys;
  }
  const Field* last = batch.text(slots.back());
  if (slots.size() == 1) {
    for (const Row row : rows) keys[row] = {last[row].text(), hash_of(last[row].text())};
    return keys;
  }
  const Packer packer(batch, slots.first(slots.size() - 1));
  if (are_all_short(batch, slots)) {
    pack_short_keys(packer, last, batch, keys);
  } else {
    pack_keys(packer, last, batch, keys);
  }
  // Hashing has a pass of its own, since reading bytes that were only just written would stall.
  for (const Row row : rows) keys[row].hash = hash_of(keys[row].key);
  return keys;
}

void KeyTable::reserve(size_t count, size_t bytes) {
  assert(size_ == 0);
  constexpr size_t entry_overhead = sizeof(uint32_t) + value_alignment;
  bucket_bytes_ = Bytes::zeros(std::bit_ceil(2 * count + 2) * sizeof(Bucket));
  entries_.reserve(bytes + count * entry_overhead);
  reserved_count_ = count;
}

void KeyTable::prefetch(Rows rows, std::span<const HashedKey> keys, size_t value_size) const {
  constexpr size_t least_for_buckets = size_t{512} << 10;
  // Finding the entries costs more, so it pays only in a larger table.
  constexpr size_t least_for_entries = size_t{2} << 20;
  if (footprint() < least_for_buckets) return;
  for (const Row row : rows) prefetch_bucket(keys[row].hash);
  if (footprint() < least_for_entries) return;
  for (const Row row : rows) prefetch_entry(keys[row].hash, value_size);
}

KeyTable::Handle KeyTable::add(size_t at, const HashedKey& added, std::string_view value) {
  constexpr size_t large_table_bytes = huge_page / 8;
  assert(buckets()[at].check == 0);
  const size_t offset = entries_.size();
  if (offset + added.key.size() + value.size() > UINT32_MAX - padding) {
    throw failure("a table in memory would pass the limit of 4 GiB");
  }
  const Handle handle = value_offset(offset, added.key);
  const bool is_large = offset > large_table_bytes;
  if (is_large) entries_.reserve(most_bytes_);
  entries_.resize(handle + value.size());
  if (is_large) entries_.expect(entries_.size());
  char* key = store(entries_.data() + offset, static_cast<uint32_t>(added.key.size()));
  copy_padded(key, added.key);
  value.copy(entries_.data() + handle, value.size());
  buckets()[at] = {check_of(added.hash), static_cast<uint32_t>(offset)};
  ++size_;
  if (size_ > reserved_count_ && size_ * buckets_for_each_key() > buckets().size()) grow();
  return handle;
}

void KeyTable::grow() {
  const std::span<const Bucket> old = buckets();
  const Bytes old_bytes = std::move(bucket_bytes_);  // keeps `old` alive
  bucket_bytes_ = Bytes::zeros(2 * old.size_bytes());
  for (const Bucket bucket : old) {
    if (bucket.check == 0) continue;
    size_t at = home(bucket.check);
    while (buckets()[at].check != 0) at = after(at);
    buckets()[at] = bucket;
  }
}

}  // namespace mrclean
