#include <algorithm>

#include "core/collect/collectors.h"
#include "core/collect/renderer.h"

namespace mrclean {
namespace {

class Sort final : public Collector {
 public:
  Sort(std::vector<SortKey> keys, bool split, Dialect dialect,
       std::shared_ptr<const Encoder> encoder)
      : keys_(std::move(keys)),
        split_(split),
        dialect_(std::move(dialect)),
        encoder_(std::move(encoder)) {}

  void start(Workspace space) override {
    renderers_.resize(space.crew.size());
    start_sorter(space, nullptr);
  }

  void add(size_t worker, Batch& batch) override {
    Sorter::Lane& lane = sorter().lane(worker);
    const std::span<const std::string_view> keys = make_row_keys(batch, keys_, dialect_);
    renderers_[worker].render(*encoder_, batch,
                              [&](Row row, std::string_view text) { lane.add(keys[row], text); });
  }

  void emit(const Shard& shard, Outlet& outlet) override {
    Parcel& parcel = outlet.parcel;
    for (std::span<const SortEntry> rest = shard.entries; !rest.empty();) {
      const size_t count = split_ ? begin_part(rest, parcel) : rest.size();
      for_each_record(rest.first(count),
                      [&](SortRecord record) { parcel.text.append_padded(record.value()); });
      rest = rest.subspan(count);
    }
    parcel.tally.rows_out += shard.entries.size();
  }

 private:
  // Starts the part of the first entry, and returns how many entries belong to it.
  static size_t begin_part(std::span<const SortEntry> entries, Parcel& parcel) {
    const std::string_view part = leading_text_key(entries.front().record.key());
    parcel.parts.push_back({read_text_key(part), parcel.text.size()});
    const auto end = std::ranges::partition_point(
        entries, [&](const SortEntry& entry) { return entry.record.key().starts_with(part); });
    return static_cast<size_t>(end - entries.begin());
  }

  std::vector<SortKey> keys_;
  bool split_;
  Dialect dialect_;
  std::shared_ptr<const Encoder> encoder_;
  std::vector<Renderer> renderers_;
};

}  // namespace

std::unique_ptr<Collector> make_sort(std::vector<SortKey> keys, bool split, const Dialect& dialect,
                                     std::shared_ptr<const Encoder> encoder) {
  return std::make_unique<Sort>(std::move(keys), split, dialect, std::move(encoder));
}

}  // namespace mrclean
