#include <algorithm>

#include "core/collect/collectors.h"
#include "core/collect/packing.h"

namespace mrclean {
namespace {

// A record's key is the size of its group's name, that name, the sort keys and the position.
std::string_view group_of(const SortEntry& entry) {
  const std::string_view key = entry.record.key();
  return key.substr(0, sizeof(uint32_t) + load<uint32_t>(key.data()));
}

size_t leading_rows_of(std::string_view group, std::span<const SortEntry> entries) {
  const auto end = std::ranges::partition_point(
      entries, [&](const SortEntry& entry) { return group_of(entry) == group; });
  return static_cast<size_t>(end - entries.begin());
}

class Top final : public Collector, private Reducer {
 public:
  Top(uint64_t limit, std::vector<Slot> per, std::vector<SortKey> keys, std::vector<Slot> carried,
      Dialect dialect)
      : limit_(limit),
        per_(std::move(per)),
        keys_(std::move(keys)),
        carried_(std::move(carried)),
        dialect_(std::move(dialect)) {}

  void start(Workspace space) override {
    turnstile_ = std::make_unique<Turnstile>(space.crew);
    first_shard_ = space.first_shard;
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<const std::string_view> keys = make_row_keys(batch, keys_, dialect_);
    const Packer group(batch, per_);
    const Packer packer(batch, carried_);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      char* start = lane.room(sizeof(uint32_t) + group.longest(row) + keys[row].size() +
                              sizeof(uint64_t) + packer.longest(row));
      char* name = start + sizeof(uint32_t);
      char* key_end = group.pack_text(name, row);
      store(start, static_cast<uint32_t>(key_end - name));
      key_end = copy_padded(key_end, keys[row]);
      lane.add(key_end, packer.pack(store(key_end, batch.position(row)), row));
    }
  }

  // The reducer has cut each group within the shard. Only the first can go on from earlier shards.
  void emit(const Shard& shard, Outlet& outlet) override {
    size_t continuing = 0;
    size_t kept = 0;
    turnstile_->in_turn(shard.index - first_shard_, [&] {
      continuing = leading_rows_of(last_group_, shard.entries);
      kept = std::min<uint64_t>(continuing, limit_ - last_group_rows_);
      last_group_rows_ += kept;
      if (continuing == shard.entries.size()) return;
      last_group_ = group_of(shard.entries.back());
      last_group_rows_ =
          static_cast<uint64_t>(std::ranges::count(shard.entries, last_group_, group_of));
    });
    outlet.parcel.tally.cut_by_top += continuing - kept;
    for (const auto rows : {shard.entries.first(kept), shard.entries.subspan(continuing)}) {
      emit_packed_rows(rows, carried_, outlet);
    }
  }

  void count_removed(uint64_t count, Tally& tally) const override { tally.cut_by_top += count; }
  std::string_view unit_of(const SortEntry& entry) const override { return group_of(entry); }

 private:
  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    uint64_t rank = 0;
    std::string_view group;
    for (const SortEntry entry : sorted) {
      rank = group_of(entry) == group ? rank + 1 : 0;
      group = group_of(entry);
      if (rank < limit_) sorted[kept++] = entry;
    }
    return kept;
  }

  uint64_t limit_;
  std::vector<Slot> per_;
  std::vector<SortKey> keys_;
  std::vector<Slot> carried_;
  Dialect dialect_;
  uint64_t first_shard_ = 0;
  std::unique_ptr<Turnstile> turnstile_;  // guards the two below
  std::string last_group_;
  uint64_t last_group_rows_ = 0;
};

}  // namespace

std::unique_ptr<Collector> make_top(uint64_t limit, std::vector<Slot> per,
                                    std::vector<SortKey> keys, std::vector<Slot> carried,
                                    const Dialect& dialect) {
  return std::make_unique<Top>(limit, std::move(per), std::move(keys), std::move(carried), dialect);
}

}  // namespace mrclean
