#include "core/collect/collectors.h"
#include "core/collect/repeat_filter.h"

namespace mrclean {
namespace {

// A record's key is the text, and it has no value.
class Distinct final : public Collector, private Reducer {
 public:
  explicit Distinct(Slot slot) : slot_(slot) {}

  void start(Workspace space) override {
    filters_.resize(space.pool.size(), RepeatFilter(space.take_table_memory()));
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const Field* texts = batch.text(slot_);
    if (filters_[worker].wants(batch)) {
      const std::span<HashedKey> keys = batch.arena().array<HashedKey>(batch.size());
      for (const Row row : batch.rows())
        keys[row] = {texts[row].text(), hash_of(texts[row].text())};
      filters_[worker].sift(batch, keys);
    }
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) lane.add(texts[row].text(), std::string_view());
  }

  void emit(size_t /*worker*/, const Shard& shard, Batch& batch, const Flush& flush) override {
    Field* texts = batch.column(slot_);
    uint64_t position = shard.first_position;
    for_each_record(shard.entries, [&](SortRecord record) {
      texts[batch.size()] = Field(record.key());
      batch.add_row({position++});
      if (batch.room() == 0) flush();
    });
  }

 private:
  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    for_each_key(sorted, [&](std::span<SortEntry> same) { sorted[kept++] = same.front(); });
    return kept;
  }

  Slot slot_;
  std::vector<RepeatFilter> filters_;
};

}  // namespace

std::unique_ptr<Collector> make_distinct(Slot slot) { return std::make_unique<Distinct>(slot); }

}  // namespace mrclean
