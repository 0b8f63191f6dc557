#include "core/profile/repeats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <map>
#include <numeric>

#include "core/collect/sort_key.h"

namespace mrclean {
namespace {

// The start of a sorted record's key that tells its value: the hash and the column.
constexpr size_t value_size = sizeof(uint64_t) + sizeof(uint32_t);

constexpr size_t most_partitions = 64;

size_t partitions_for(size_t columns, size_t workers) {
  // Two workers seldom meet, and those of a wide table are spread over its columns.
  constexpr size_t few_workers = 2;
  constexpr size_t most_tables = 8192;
  if (workers <= few_workers) return 1;
  const size_t affordable = std::bit_floor(std::max<size_t>(most_tables / columns, 1));
  return std::min({std::bit_ceil(workers), most_partitions, affordable});
}

size_t home_of(uint64_t hash, size_t bucket_count) {
  return static_cast<size_t>(Uint128{hash} * bucket_count >> 64);
}

// An order is one of these, plus 1 so that it is never 0:
//
//   | 0 | input: 23 bits | line: 40 bits |      for a row that was read
//   | 1 | position: 63 bits |                   for the row of a group
constexpr unsigned line_bits = 40;
constexpr uint64_t lacks_origin = uint64_t{1} << 63;

uint64_t order_of(const RowPlace& place) {
  if (place.origin.input == Origin::none) return (lacks_origin | place.position.row) + 1;
  return (uint64_t{place.origin.input} << line_bits | place.origin.line) + 1;
}

// The rows that a step made of one share an order, so the hash tells them apart.
RowPlace place_of(uint64_t order, uint64_t hash) {
  const Position position{order, hash};
  if (order > lacks_origin) return {position, Origin{}};
  const uint64_t packed = order - 1;
  return {position,
          {static_cast<uint32_t>(packed >> line_bits), packed % (uint64_t{1} << line_bits)}};
}

void add_to_sorter(const Repeats::Input& input, Row row, Sorter::Lane& lane) {
  const std::string_view sample = input.sample_of(row);
  assert(sample.size() <= Repeats::longest_sample);
  char* const start = lane.room(value_size + sizeof(uint64_t) + longest_position + sample.size());
  char* out = store(start, input.hashes[row]);
  out = store(out, input.column);
  out = store(out, __builtin_bswap64(order_of(input.places[row])));
  out = write_position(out, input.places[row].position);
  lane.add({start, out}, copy_padded(out, sample));
}

}  // namespace

Repeats::Repeats(size_t columns, size_t workers, size_t table_memory,
                 const std::atomic<double>& share_done)
    : partitions_(partitions_for(columns, workers)),
      tables_(columns * partitions_),
      free_memory_(static_cast<int64_t>(table_memory)),
      share_done_(share_done),
      values_before_(workers) {}

inline Repeats::Bucket& Repeats::find(std::span<Bucket> buckets, uint64_t hash) {
  size_t index = home_of(hash, buckets.size());
  while (buckets[index].least_order != 0 && buckets[index].hash != hash) {
    ++index;
    if (index == buckets.size()) index = 0;
  }
  return buckets[index];
}

void Repeats::make_room(Table& table, size_t added) {
  // A table is at most three quarters full.
  const size_t needed = (table.size + added) * 4 / 3 + 1;
  if (table.is_closed || needed <= table.buckets().size()) return;

  // A table whose values mostly differ grows to its last size at once, as far as that can be told.
  constexpr double least_share_to_foresee = 0.04;
  constexpr size_t values_per_repeat_if_steady = 4;
  constexpr double margin = 1.05;
  constexpr double least_growth = 1.3;
  constexpr double usual_growth = 2;
  const double done = share_done_;
  const bool is_steady = done > least_share_to_foresee &&
                         table.repeats.count < table.size / values_per_repeat_if_steady;
  const double growth = is_steady ? std::max(margin / done, least_growth) : usual_growth;
  const size_t bytes = static_cast<size_t>(static_cast<double>(needed) * growth) * sizeof(Bucket);

  const auto claimed = static_cast<int64_t>(bytes);
  if (free_memory_.fetch_sub(claimed) < claimed) {
    free_memory_ += claimed;
    table.is_closed = true;
    return;
  }
  const Bytes old = std::exchange(table.bytes, Bytes::zeros(bytes));
  const std::span<Bucket> buckets = table.buckets();
  for (const Bucket& bucket : old.as_array<Bucket>()) {
    if (bucket.least_order != 0) find(buckets, bucket.hash) = bucket;
  }
  free_memory_ += static_cast<int64_t>(old.size());
  table.address = std::bit_cast<uintptr_t>(buckets.data());
  table.bucket_count = buckets.size();
}

// The tables outgrow the cache. Without this, two million rows with an id take 10% longer.
void Repeats::prefetch(const Input& input) {
  constexpr size_t usual_probe_size = 3 * sizeof(Bucket);
  const std::span<const Table> tables = tables_of(input.column);
  for (const Row row : input.rows) {
    const uint64_t hash = input.hashes[row];
    const Table& table = tables[partition_of(hash)];
    const size_t index = home_of(hash, table.bucket_count.load(std::memory_order_relaxed));
    const uintptr_t home = table.address.load(std::memory_order_relaxed) + index * sizeof(Bucket);
    prefetch_near(std::bit_cast<const char*>(home));
    prefetch_near(std::bit_cast<const char*>(home + usual_probe_size));
  }
}

void Repeats::add_to_table(Table& table, const Input& input, Rows rows, RowSelection& left_over) {
  make_room(table, rows.size());
  const std::span<Bucket> buckets = table.buckets();
  if (buckets.empty()) {
    for (const Row row : rows) left_over.add(row);
    return;
  }
  for (const Row row : rows) {
    const uint64_t hash = input.hashes[row];
    const uint64_t order = order_of(input.places[row]);
    Bucket& bucket = find(buckets, hash);
    if (bucket.least_order != 0) {
      // Workers overtake each other, so the repeat may be the row that came here first.
      const uint64_t repeat_order = std::max(order, bucket.least_order);
      bucket.least_order = std::min(order, bucket.least_order);
      ++table.repeats.count;
      if (repeat_order <= table.repeats.first.position.row)
        table.repeats.note(0, place_of(repeat_order, hash), input.sample_of(row));
    } else if (table.is_closed) {
      left_over.add(row);
    } else {
      bucket = {hash, order};
      ++table.size;
    }
  }
}

void Repeats::add_to_partitions(size_t worker, const Input& input, RowSelection& left_over) {
  // A counting sort. Partition p has the rows from starts[p] to starts[p + 1].
  std::array<size_t, most_partitions + 1> starts{};
  for (const Row row : input.rows) ++starts[partition_of(input.hashes[row])];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::array<Row, most_rows> sorted;
  for (const Row row : input.rows) {
    size_t& start = starts[partition_of(input.hashes[row])];
    --start;
    sorted[start] = row;
  }
  const auto rows_of = [&](size_t partition) {
    return Rows(sorted.data() + starts[partition], sorted.data() + starts[partition + 1]);
  };

  // Each worker begins at a table of its own, so that they do not queue up behind each other.
  const std::span<Table> tables = tables_of(input.column);
  std::array<size_t, most_partitions> busy;
  size_t busy_count = 0;
  for (size_t turn = 0; turn < partitions_; ++turn) {
    const size_t partition = (worker + turn) & (partitions_ - 1);
    if (rows_of(partition).empty()) continue;
    if (const std::unique_lock lock(tables[partition].mutex, std::try_to_lock); lock) {
      add_to_table(tables[partition], input, rows_of(partition), left_over);
    } else {
      busy[busy_count] = partition;
      ++busy_count;
    }
  }
  for (const size_t partition : std::span(busy).first(busy_count)) {
    const std::lock_guard lock(tables[partition].mutex);
    add_to_table(tables[partition], input, rows_of(partition), left_over);
  }
}

void Repeats::add(size_t worker, const Input& input, Sorter::Lane& overflow) {
  if (input.rows.empty()) return;
  prefetch(input);
  RowSelection left_over;
  if (partitions_ == 1) {
    Table& table = tables_of(input.column).front();
    const std::lock_guard lock(table.mutex);
    add_to_table(table, input, input.rows, left_over);
  } else {
    add_to_partitions(worker, input, left_over);
  }
  for (const Row row : left_over) add_to_sorter(input, row, overflow);
}

void Repeats::carry_over(size_t worker, const Shard& shard) {
  values_before_[worker] = last_value_;
  if (!shard.entries.empty()) last_value_ = shard.entries.back().record.key().substr(0, value_size);
}

void Repeats::count_sorted(size_t worker, const Shard& shard) {
  std::map<uint32_t, Cases> repeats_by_column;
  std::string_view previous = values_before_[worker];
  for_each_record(shard.entries, [&](SortRecord record) {
    const std::string_view value = record.key().substr(0, value_size);
    const bool is_repeat = value == previous;
    previous = value;
    if (!is_repeat) return;
    const auto hash = load<uint64_t>(value.data());
    const auto column = load<uint32_t>(value.data() + sizeof hash);
    const uint64_t order = __builtin_bswap64(load<uint64_t>(value.data() + value_size));
    repeats_by_column[column].note(1, place_of(order, hash), record.value());
  });
  for (const auto& [column, repeats] : repeats_by_column) {
    Table& table = tables_of(column).front();
    const std::lock_guard lock(table.mutex);
    table.repeats += repeats;
  }
}

Cases Repeats::of(uint32_t column) const {
  Cases repeats;
  for (const Table& table : std::span(tables_).subspan(column * partitions_, partitions_))
    repeats += table.repeats;
  return repeats;
}

}  // namespace mrclean
