#include "core/collect/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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

uint64_t& KeyTable::add(size_t at, const HashedKey& added, uint64_t number) {
  const size_t offset = entries_.size();
  const Entry head{number, added.key.size()};
  entries_.resize(offset + head.stride());
  copy_padded(store(entries_.data() + offset, head), added.key);
  cells_[at] = {check_of(added.hash), static_cast<uint32_t>(offset)};
  if (++size_ * 3 > cells_.size()) grow();
  return entry(offset).number;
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
