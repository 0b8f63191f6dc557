#include "core/data/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

#include "core/base/error.h"
#include "core/base/pages.h"
#include "core/data/packing.h"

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

void KeyTable::prefetch(Rows rows, std::span<const HashedKey> keys, size_t value_size) const {
  constexpr size_t cached = size_t{2} << 20;
  if (footprint() < cached) return;
  for (const Row row : rows) __builtin_prefetch(&cells()[home(check_of(keys[row].hash))]);
  for (const Row row : rows) {
    const uint32_t check = check_of(keys[row].hash);
    const size_t at = home(check);
    const Cell cell = cells()[cells()[at].check == check ? at : home(at + 1)];
    const char* entry = entries_.data() + (cell.check == check ? cell.offset : 0);
    for (size_t offset = 0; offset < value_size + 64; offset += 64)
      __builtin_prefetch(entry + offset);
  }
}

[[gnu::flatten]] std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots) {
  const Packer packer(batch, slots);
  Arena& arena = batch.arena();
  const std::span<HashedKey> keys = arena.array<HashedKey>(batch.size());
  size_t size = batch.rows().size() * slots.size() * packed_field_overhead;
  for (const Field* column : packer.columns()) {
    for (const Row row : batch.rows()) size += column[row].size;
  }
  char* next = arena.room(size);
  const auto pack_each = [&](auto pack) {
    for (const Row row : batch.rows()) {
      const char* start = std::exchange(next, pack(row));
      keys[row].key = {start, next};
    }
  };
  if (slots.size() == 1) {
    pack_each([&, column = packer.columns()[0]](Row row) {
      return pack_field(next, Field(column[row].text()));
    });
  } else {
    pack_each([&](Row row) { return packer.pack_text(next, row); });
  }
  arena.keep(next);
  // A pass of its own: reading bytes that were only just written would stall.
  for (const Row row : batch.rows()) keys[row].hash = hash_of(keys[row].key);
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
  // While it is small, room is cheaper than a second probe.
  if (++size_ * (cells().size() < 8192 ? 12 : 3) > cells().size()) grow();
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
