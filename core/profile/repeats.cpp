#include "core/profile/repeats.h"

#include "core/base/varint.h"
#include "core/collect/sort_key.h"

namespace mrclean {
namespace {

constexpr size_t head_size = 2 * sizeof(uint32_t);

// The key without its position.
std::string_view value_in(SortRecord record) {
  return record.key().substr(0, record.key().size() - static_cast<size_t>(record.value().front()));
}

}  // namespace

void Repeats::add(Sorter::Lane& lane, uint32_t column, const HashedKey& value,
                  const RowPlace& place, std::string_view sample) {
  char* start = lane.room(head_size + 1 + value.key.size() + longest_position + 1 +
                          2 * longest_varint + sample.size());
  char* out = store(store(start, static_cast<uint32_t>(value.hash >> 32)),
                    column << 8 | static_cast<uint32_t>(value.key.size()));
  char* key_end = write_position(copy_padded(out, value.key), place.position);
  out =
      write_varint(write_varint(store(key_end, position_size(place.position)), place.origin.input),
                   place.origin.line);
  lane.add({start, key_end}, sample.empty() ? out : copy_padded(out, sample));
}

void Repeats::carry_over(size_t worker, const Shard& shard) {
  firsts_[worker] = last_;
  if (!shard.entries.empty()) last_ = Bytes(value_in(shard.entries.back().record));
}

void Repeats::count(size_t worker, const Shard& shard) {
  std::string_view previous = firsts_[worker].empty() ? Field().text() : firsts_[worker].view();
  for_each_record(shard.entries, [&](SortRecord record) {
    const std::string_view value = value_in(record);
    if (!equal_padded(value, std::exchange(previous, value))) return;
    const char* next = record.value().data() + 1;
    const RowPlace place{read_position(value.end()),
                         {static_cast<uint32_t>(read_varint(next)), read_varint(next)}};
    const std::string_view sample(next, record.value().end());
    counts_[worker][load<uint32_t>(value.data() + sizeof(uint32_t)) >> 8].note(
        1, place, sample.empty() ? value.substr(head_size) : sample);
  });
}

Cases Repeats::of(uint32_t column) const {
  Cases all;
  for (const auto& counts : counts_) {
    if (const auto found = counts.find(column); found != counts.end()) all += found->second;
  }
  return all;
}

}  // namespace mrclean
