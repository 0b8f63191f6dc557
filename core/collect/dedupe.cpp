#include <algorithm>

#include "core/collect/collectors.h"
#include "core/collect/repeat_filter.h"

namespace mrclean {
namespace {

uint64_t position_of(const SortEntry& entry) { return load<uint64_t>(entry.record.value().data()); }

// A record's key begins with its hash, which sorts fastest. Its value is the position and the row.
class Dedupe final : public Collector, private Reducer {
 public:
  Dedupe(std::vector<Slot> keys, std::vector<Slot> carried)
      : keys_(std::move(keys)), carried_(std::move(carried)) {}

  void start(Workspace space) override {
    filters_.resize(space.crew.size(), RepeatFilter(space.take_table_memory()));
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<const HashedKey> keys = hash_columns(batch, keys_);
    if (filters_[worker].wants(batch)) filters_[worker].sift(batch, keys);
    const Packer packer(batch, carried_);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      const auto& [key, hash] = keys[row];
      char* start = lane.room(2 * sizeof(uint64_t) + key.size() + packer.longest(row));
      char* key_end = copy_padded(store(start, hash), key);
      lane.add(key_end, packer.pack(store(key_end, batch.position(row)), row));
    }
  }

  void emit(const Shard& shard, Outlet& outlet) override {
    emit_packed_rows(shard.entries, carried_, outlet);
  }

 private:
  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    for_each_key(sorted, [&](std::span<SortEntry> same) {
      sorted[kept++] = *std::ranges::min_element(same, {}, position_of);
    });
    return kept;
  }

  std::vector<Slot> keys_;
  std::vector<Slot> carried_;
  std::vector<RepeatFilter> filters_;
};

}  // namespace

std::unique_ptr<Collector> make_dedupe(std::vector<Slot> keys, std::vector<Slot> carried) {
  return std::make_unique<Dedupe>(std::move(keys), std::move(carried));
}

}  // namespace mrclean
