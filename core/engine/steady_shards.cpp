#include "core/engine/steady_shards.h"

#include <vector>

namespace mrclean {

void merge_into_steady_shards(Sorter& sorter, const Sorter::Visit& visit) {
  constexpr size_t shard_size = size_t{1} << 20;
  Bytes records;
  std::vector<SortEntry> entries;
  Shard steady{};
  const auto pass_on = [&] {
    entries.clear();
    for (const char* next = records.data(); next != records.view().end();) {
      next = entries.emplace_back(SortEntry{0, SortRecord(next)}).record.bytes().end();
    }
    steady.entries = entries;
    steady.size = records.size();
    visit(0, steady);
    ++steady.index;
    records.clear();
  };
  sorter.merge([&](size_t /*worker*/, const Shard& shard) {
    steady.total_size = shard.total_size;
    for_each_record(shard.entries, [&](SortRecord record) {
      records.append_padded(record.bytes());
      if (records.size() >= shard_size) pass_on();
    });
  });
  if (!records.empty()) pass_on();
}

}  // namespace mrclean
