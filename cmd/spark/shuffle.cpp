#include "cmd/spark/shuffle.h"

#include <algorithm>
#include <cassert>

#include "core/collect/sort_key.h"

namespace mrclean::spark {

// Takes a key at every so many bytes of records, so that a key's weight is the bytes it stands for.
void sample_records(Collector& collector, Outcome& outcome) {
  constexpr uint64_t keys_per_task = 64;
  constexpr size_t longest_key = 512;  // the start of a key parts ranges as safely as all of it
  constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // its multiples are spread evenly
  uint64_t next = 0;                                     // the byte whose record is sampled next
  collector.sorter().merge([&](size_t /*worker*/, const Shard& shard) {
    const uint64_t stride = shard.total_size / keys_per_task + 1;
    // Tasks with like data would otherwise all pick nearly the same keys.
    if (shard.index == 0) next = (outcome.task + 1) * golden_ratio % stride;
    for (const SortEntry& entry : shard.entries) {
      outcome.bytes_collected += entry.record.bytes().size();
      if (outcome.bytes_collected <= next) continue;
      // A long record may span several strides.
      const uint64_t strides = (outcome.bytes_collected - next - 1) / stride + 1;
      const uint64_t weight = strides * stride;
      outcome.sample.push_back(
          {std::string(collector.unit_of(entry.record).substr(0, longest_key)), weight});
      next += weight;
    }
  });
}

std::vector<std::string> choose_splitters(std::vector<SampleKey> sample, size_t ranges) {
  std::ranges::sort(sample, {}, &SampleKey::key);
  uint64_t total = 0;
  for (const SampleKey& each : sample) total += each.weight;
  const uint64_t share = total / ranges + 1;
  std::vector<std::string> splitters;
  uint64_t before = 0;
  uint64_t next_cut = share;
  for (const auto& [key, weight] : sample) {
    const std::string& range_start = splitters.empty() ? sample.front().key : splitters.back();
    if (before >= next_cut && key != range_start) {
      splitters.push_back(key);
      next_cut = (before / share + 1) * share;
    }
    before += weight;
  }
  return splitters;
}

void export_records(Collector& collector, std::span<const std::string> splitters, Channel& channel,
                    Outcome& outcome) {
  constexpr size_t block_size = size_t{256} << 10;
  size_t range = 0;
  Bytes block;
  const auto flush = [&] {
    if (!block.empty()) channel.tell({"emit", std::to_string(range), block.view()});
    outcome.bytes_collected += block.size();
    block.clear();
  };
  collector.sorter().merge([&](size_t /*worker*/, const Shard& shard) {
    for_each_record(shard.entries, [&](SortRecord record) {
      while (range < splitters.size() && record.key() >= splitters[range]) {
        flush();
        ++range;
      }
      block.append_padded(record.bytes());
      if (block.size() >= block_size) flush();
    });
  });
  flush();
  collector.count_removed(collector.sorter().removed(), outcome.collected);
}

void import_records(Channel& channel, Collector& collector) {
  Sorter::Lane& lane = collector.sorter().lane(0);
  for (;;) {
    const Channel::Fields reply = channel.ask({"next"});
    if (reply.empty()) return;
    const std::string_view block = reply.front();
    for (const char* next = block.data(); next != block.end();) {
      const SortRecord record(next);
      lane.add(record.key(), record.value());
      next = record.bytes().end();
      assert(next <= block.end());  // a block holds whole records
    }
  }
}

}  // namespace mrclean::spark
