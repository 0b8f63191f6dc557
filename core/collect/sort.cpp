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
    Field* texts = passes_first_key() ? batch.column(keys_.front().slot) : nullptr;
    std::string_view first_key;  // of the row before
    uint64_t position = shard.first_position;
    for_each_record(shard.entries, [&](SortRecord record) {
      if (texts != nullptr) {
        const size_t row = batch.size();
        if (row > 0 && starts_with_padded(record.key(), first_key)) {
          texts[row] = texts[row - 1];
        } else {
          first_key = leading_text_key(record.key());
          texts[row] = Field(read_text_key(first_key, batch.arena()));
        }
      }
      unpack_to_end(record.value(), packed_, batch);
      batch.add_row({position++});
      if (batch.room() == 0) flush();
    });
  }

 private:
  // Whether the first key's text is read back from the key, since the row does not carry it.
  bool passes_first_key() const {
    if (keys_.empty()) return false;
    const SortKey& first = keys_.front();
    return first.order == KeyOrder::text && !first.descending &&
           std::ranges::count(packed_, first.slot) == 0;
  }

  std::vector<SortKey> keys_;
  Carried carried_;
  Slots packed_;
};

}  // namespace

std::unique_ptr<Collector> make_sort(std::vector<SortKey> keys, Carried carried) {
  return std::make_unique<Sort>(std::move(keys), std::move(carried));
}

}  // namespace mrclean
