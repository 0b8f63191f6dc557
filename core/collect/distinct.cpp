#include "core/collect/collectors.h"
#include "core/collect/renderer.h"
#include "core/collect/repeat_filter.h"

namespace mrclean {
namespace {

// A record's key is the output line without its end, which would upset the byte order.
class Distinct final : public Collector, private Reducer {
 public:
  explicit Distinct(std::shared_ptr<const Encoder> encoder) : encoder_(std::move(encoder)) {}

  void start(Workspace space) override {
    renderers_.resize(space.crew.size());
    filters_.resize(space.crew.size(), RepeatFilter(space.take_table_memory()));
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<HashedKey> lines = batch.arena().array<HashedKey>(batch.size());
    renderers_[worker].render(*encoder_, batch, [&](Row row, std::string_view text) {
      lines[row].key = {text.data(), text.size() - 1};
    });
    if (filters_[worker].wants(batch)) {
      for (const Row row : batch.rows()) lines[row].hash = hash_of(lines[row].key);
      filters_[worker].sift(batch, lines);
    }
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) lane.add(lines[row].key, {});
  }

  void emit(const Shard& shard, Outlet& outlet) override {
    Bytes& text = outlet.parcel.text;
    for_each_record(shard.entries, [&](SortRecord record) {
      text.end_at(store(copy_padded(text.room(record.key().size() + 1), record.key()), '\n'));
    });
    outlet.parcel.tally.rows_out += shard.entries.size();
  }

 private:
  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    for_each_key(sorted, [&](std::span<SortEntry> same) { sorted[kept++] = same.front(); });
    return kept;
  }

  std::shared_ptr<const Encoder> encoder_;
  std::vector<Renderer> renderers_;
  std::vector<RepeatFilter> filters_;
};

}  // namespace

std::unique_ptr<Collector> make_distinct(std::shared_ptr<const Encoder> encoder) {
  return std::make_unique<Distinct>(std::move(encoder));
}

}  // namespace mrclean
