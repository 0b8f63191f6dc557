#include "core/data/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <cassert>

#include "core/base/error.h"
#include "core/base/pages.h"

namespace mrclean {

// A short key is filled up to a fixed size, since a branch on its own size could not be predicted.
uint64_t hash_of(std::string_view key) {
  using Words = std::array<uint64_t, 4>;
  if (key.size() >= sizeof(Words)) return XXH3_64bits(key.data(), key.size());
  static constexpr std::array<int64_t, 8> ones_then_zeros{-1, -1, -1, -1};
  const char* mask = reinterpret_cast<const char*>(&ones_then_zeros[4]) - key.size();
  const auto word = [&](size_t at) {
    return load<uint64_t>(key.data() + at) & load<uint64_t>(mask + at);
  };
  const Words words{word(0), word(8), word(16), word(24) | key.size() << 56};
  return XXH3_64bits(words.data(), sizeof words);
}

void KeyTable::reserve(size_t count, size_t bytes) {
  assert(size_ == 0);
  constexpr size_t entry_overhead = sizeof(uint32_t) + alignof(uint64_t);
  cell_bytes_ = Bytes::zeros(std::bit_ceil(2 * count + 2) * sizeof(Cell));
  entries_.reserve(bytes + count * entry_overhead);
  reserved_count_ = count;
}

void KeyTable::prefetch(Rows rows, std::span<const HashedKey> keys, size_t value_size) const {
  if (footprint() < size_t{512} << 10) return;
  for (const Row row : rows) prefetch_cell(keys[row].hash);
  // Finding the entries costs more, so it pays only later.
  if (footprint() < size_t{2} << 20) return;
  for (const Row row : rows) prefetch_entry(keys[row].hash, value_size);
}

[[gnu::flatten]] std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots) {
  Arena& arena = batch.arena();
  const Rows rows = batch.rows();
  const std::span<HashedKey> keys = arena.array<HashedKey>(batch.size());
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
  uint32_t size_bits = 0;
  for (const Slot slot : slots) {
    const Field* column = batch.text(slot);
#pragma GCC unroll 8
    for (const Row row : rows) size_bits |= column[row].size;
  }
  if (size_bits < lane_count) {
    // Each field takes one move.
    char* next = arena.room(rows.size() * slots.size() * lane_count);
    for (const Row row : rows) {
      const char* start = next;
#pragma GCC unroll 4
      for (const Field* column : packer.columns()) {
        const Field field = column[row];
        store(store(next, static_cast<char>(field.size)), load<Lanes>(field.data));
        next += 1 + field.size;
      }
      store(next, load<Lanes>(last[row].data));
      keys[row].key = {start, next += last[row].size};
    }
    arena.keep(next);
  } else {
    for (const Row row : rows) {
      char* start = arena.room(packer.longest(row) + last[row].size);
      keys[row].key = arena.keep(copy_padded(packer.pack_text(start, row), last[row].text()));
    }
  }
  // A pass of its own: reading bytes that were only just written would stall.
  for (const Row row : rows) keys[row].hash = hash_of(keys[row].key);
  return keys;
}

KeyTable::Handle KeyTable::add(size_t at, const HashedKey& added, std::string_view value) {
  const size_t offset = entries_.size();
  if (offset + added.key.size() + value.size() > UINT32_MAX - padding) {
    throw failure("a table in memory would pass the limit of 4 GiB");
  }
  const Handle handle = value_offset(offset, added.key);
  const bool is_large = offset > huge_page / 8;
  if (is_large) entries_.reserve(most_bytes_);
  entries_.resize(handle + value.size());
  if (is_large) entries_.expect(entries_.size());
  copy_padded(store(entries_.data() + offset, static_cast<uint32_t>(added.key.size())), added.key);
  value.copy(entries_.data() + handle, value.size());
  cells()[at] = {check_of(added.hash), static_cast<uint32_t>(offset)};
  ++size_;
  if (size_ > reserved_count_ && size_ * cells_for_each_key() > cells().size()) grow();
  return handle;
}

void KeyTable::grow() {
  const std::span<const Cell> old = cells();
  const Bytes old_bytes = std::exchange(cell_bytes_, Bytes::zeros(2 * old.size_bytes()));
  for (const Cell cell : old) {
    if (cell.check == 0) continue;
    size_t at = home(cell.check);
    while (cells()[at].check != 0) at = (at + 1) & (cells().size() - 1);
    cells()[at] = cell;
  }
}

}  // namespace mrclean
