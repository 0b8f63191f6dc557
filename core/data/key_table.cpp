#include "core/data/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/error.h"
#include "core/data/packing.h"

namespace mrclean {

uint64_t hash_of(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

std::span<HashedKey> hash_columns(Batch& batch, std::span<const Slot> slots) {
  const Packer packer(batch, slots);
  Arena& arena = batch.arena();
  const std::span<HashedKey> keys = arena.array<HashedKey>(batch.size());
  for (const Row row : batch.rows()) {
    keys[row].key = arena.keep(packer.pack_text(arena.room(packer.longest(row)), row));
  }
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
  entries_.resize(handle + value.size());
  copy_padded(store(entries_.data() + offset, static_cast<uint32_t>(added.key.size())), added.key);
  value.copy(entries_.data() + handle, value.size());
  cells_[at] = {check_of(added.hash), static_cast<uint32_t>(offset)};
  if (++size_ * 3 > cells_.size()) grow();
  return handle;
}

void KeyTable::grow() {
  const std::vector<Cell> old = std::exchange(cells_, std::vector<Cell>(cells_.size() * 2));
  for (const Cell cell : old) {
    if (cell.check == 0) continue;
    size_t at = home(cell.check);
    while (cells_[at].check != 0) at = (at + 1) & (cells_.size() - 1);
    cells_[at] = cell;
  }
}

}  // namespace mrclean
