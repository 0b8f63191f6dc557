#include <algorithm>

#include "core/collect/collectors.h"
#include "core/data/packing.h"

namespace mrclean {
namespace {

// A record's key is the sort keys and the position. Its value is the packed row.
class Sort final : public Collector {
 public:
  Sort(std::vector<SortKey> keys, Carried carried)
      : keys_(std::move(keys)), carried_(std::move(carried)) {}

  void start(Workspace space) override {
    packed_ = *carried_;
    start_sorter(space, nullptr);
  }

  void add(size_t worker, Batch& batch) override {
    Sorter::Lane& lane = sorter().lane(worker);
    const std::span<const std::string_view> keys = make_row_keys(batch, keys_);
    const Packer packer(batch, packed_);
    for (const Row row : batch.rows()) {
      char* key_end = copy_padded(lane.room(keys[row].size() + packer.longest(row)), keys[row]);
      lane.add(keys[row], packer.pack_to_end(key_end, row));
    }
  }

  void emit(size_t /*worker*/, const Shard& shard, Batch& batch, const Flush& flush) override {
    const bool passes_key = !keys_.empty() && keys_[0].order == KeyOrder::text &&
                            !keys_[0].descending && std::ranges::count(packed_, keys_[0].slot) == 0;
    Field* texts = passes_key ? batch.column(keys_[0].slot) : nullptr;
    std::string_view lead;
    uint64_t position = shard.first_position;
    for_each_record(shard.entries, [&](SortRecord record) {
      const size_t row = batch.size();
      if (passes_key && row > 0 && starts_with_padded(record.key(), lead)) {
        texts[row] = texts[row - 1];
      } else if (passes_key) {
        lead = leading_text_key(record.key());
        texts[row] = Field(read_text_key(lead, batch.arena()));
      }
      unpack_to_end(record.value(), packed_, batch);
      batch.add_row({position++});
      if (batch.room() == 0) flush();
    });
  }

 private:
  std::vector<SortKey> keys_;
  Carried carried_;
  Slots packed_;
};

}  // namespace

std::unique_ptr<Collector> make_sort(std::vector<SortKey> keys, Carried carried) {
  return std::make_unique<Sort>(std::move(keys), std::move(carried));
}

}  // namespace mrclean
