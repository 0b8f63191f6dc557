#include "core/profile/repeats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "core/collect/sort_key.h"

namespace mrclean {
namespace {

constexpr size_t value_size = sizeof(uint64_t) + sizeof(uint32_t);
constexpr unsigned line_bits = 40;
constexpr uint64_t lacks_origin = uint64_t{1} << 63;

constexpr size_t most_parts = 16;

// Two workers seldom meet, and nor do those of a wide table, which are spread over its columns.
size_t parts_for(size_t columns, size_t workers) {
  constexpr size_t ample_columns = 256;
  return columns > ample_columns ? 1
                                 : std::clamp<size_t>(std::bit_ceil(workers) / 2, 1, most_parts);
}

size_t home_of(uint64_t hash, size_t cell_count) {
  return static_cast<size_t>(Uint128{hash} * cell_count >> 64);
}

// Never 0.
uint64_t order_of(const RowPlace& place) {
  return 1 + (place.origin.input == Origin::none
                  ? lacks_origin | place.position.row
                  : uint64_t{place.origin.input} << line_bits | place.origin.line);
}

// The rows that were made of one are told apart by the hash.
RowPlace place_of(uint64_t order, uint64_t hash) {
  const Origin origin{static_cast<uint32_t>((order - 1) >> line_bits),
                      (order - 1) % (uint64_t{1} << line_bits)};
  return {{order, hash}, order > lacks_origin ? Origin{} : origin};
}

}  // namespace

Repeats::Repeats(size_t columns, size_t workers, size_t table_memory,
                 const std::atomic<double>& share_done)
    : parts_(parts_for(columns, workers)),
      tables_(columns * parts_),
      free_memory_(static_cast<int64_t>(table_memory)),
      share_done_(share_done),
      firsts_(workers) {}

Repeats::Cell& Repeats::Table::find(uint64_t hash) {
  Cell* cell = &cells()[home_of(hash, cells().size())];
  while (cell->order != 0 && cell->hash != hash)
    cell = cell == &cells().back() ? cells().data() : cell + 1;
  return *cell;
}

void Repeats::make_room(Table& table, size_t count) {
  const size_t needed = (table.size + count) * 4 / 3 + 1;
  if (table.is_closed || needed <= table.cells().size()) return;
  // A table whose values all differ grows to its last size at once, as far as that can be told.
  const double done = share_done_;
  const bool is_steady = done > 0.04 && table.repeats.count < table.size / 4;
  const auto cells = static_cast<size_t>(static_cast<double>(needed) *
                                         (is_steady ? std::max(1.05 / done, 1.3) : 2));
  const auto bytes = static_cast<int64_t>(cells * sizeof(Cell));
  table.is_closed = (free_memory_ -= bytes) < 0;
  if (table.is_closed) {
    free_memory_ += bytes;
    return;
  }
  const std::span<const Cell> old = table.cells();
  const Bytes old_bytes = std::exchange(table.bytes, Bytes::zeros(static_cast<size_t>(bytes)));
  for (const Cell& cell : old) {
    if (cell.order != 0) table.find(cell.hash) = cell;
  }
  free_memory_ += static_cast<int64_t>(old.size_bytes());
  table.address = std::bit_cast<uintptr_t>(table.bytes.data());
  table.cell_count = table.cells().size();
}

void Repeats::prefetch(uint32_t column, Rows rows, const uint64_t* hashes) const {
  const Table* tables = &tables_[column * parts_];
  for (const Row row : rows) {
    const Table& table = tables[part_of(hashes[row])];
    const uintptr_t home = table.address + home_of(hashes[row], table.cell_count) * sizeof(Cell);
    prefetch_far(std::bit_cast<const char*>(home));
    prefetch_far(std::bit_cast<const char*>(home + 2 * sizeof(Cell)));
  }
}

Row* Repeats::add_to(Table& table, Rows rows, const uint64_t* hashes,
                     std::span<const RowPlace> places, const Sample& sample, Row* left_over) {
  if (rows.empty()) return left_over;
  const std::lock_guard lock(table.mutex);
  make_room(table, rows.size());
  const bool has_cells = !table.bytes.empty();
  for (const Row row : rows) {
    const uint64_t order = order_of(places[row]);
    Cell* cell = has_cells ? &table.find(hashes[row]) : nullptr;
    if (cell != nullptr && cell->order != 0) {
      const uint64_t later = order < cell->order ? std::exchange(cell->order, order) : order;
      ++table.repeats.count;
      if (later <= table.repeats.first.position.row)
        table.repeats.note(0, place_of(later, hashes[row]), sample(row));
    } else if (table.is_closed) {
      *left_over++ = row;
    } else {
      *cell = {hashes[row], order};
      ++table.size;
    }
  }
  return left_over;
}

void Repeats::add(size_t worker, uint32_t column, Rows rows, const uint64_t* hashes,
                  std::span<const RowPlace> places, const Sample& sample, Sorter::Lane& lane) {
  Table* tables = &tables_[column * parts_];
  std::array<Row, most_rows> left_over;
  Row* end = left_over.data();
  if (parts_ == 1) {
    end = add_to(*tables, rows, hashes, places, sample, end);
  } else {
    std::array<std::array<Row, most_rows>, most_parts> rows_by_part;
    std::array<size_t, most_parts> counts{};
    for (const Row row : rows) {
      const size_t part = part_of(hashes[row]);
      rows_by_part[part][counts[part]++] = row;
    }
    // Each worker begins at a table of its own, so they do not queue up behind each other.
    for (size_t turn = 0; turn < parts_; ++turn) {
      const size_t part = (worker + turn) % parts_;
      end = add_to(tables[part], {rows_by_part[part].data(), counts[part]}, hashes, places, sample,
                   end);
    }
  }

  for (const Row row : Rows(left_over.data(), end)) {
    char* start = lane.room(value_size + sizeof(uint64_t) + longest_position + longest_sample);
    char* out =
        store(store(store(start, hashes[row]), column), __builtin_bswap64(order_of(places[row])));
    char* key_end = write_position(out, places[row].position);
    lane.add({start, key_end}, copy_padded(key_end, sample(row)));
  }
}

void Repeats::carry_over(size_t worker, const Shard& shard) {
  firsts_[worker] = last_;
  if (!shard.entries.empty()) last_ = shard.entries.back().record.key().substr(0, value_size);
}

void Repeats::count(size_t worker, const Shard& shard) {
  std::map<uint32_t, Cases> found;
  std::string_view previous = firsts_[worker];
  for_each_record(shard.entries, [&](SortRecord record) {
    const std::string_view value(record.key().data(), value_size);
    if (value != std::exchange(previous, value)) return;
    found[load<uint32_t>(value.data() + sizeof(uint64_t))].note(
        1, place_of(__builtin_bswap64(load<uint64_t>(value.end())), load<uint64_t>(value.data())),
        record.value());
  });
  for (const auto& [column, cases] : found) {
    Table& table = tables_[column * parts_];
    const std::lock_guard lock(table.mutex);
    table.repeats += cases;
  }
}

Cases Repeats::of(uint32_t column) const {
  Cases repeats;
  for (const Table& table : std::span(tables_).subspan(column * parts_, parts_))
    repeats += table.repeats;
  return repeats;
}

}  // namespace mrclean
