#include "core/join/join_table.h"

#include <algorithm>
#include <cassert>
#include <mutex>

#include "core/collect/sort_key.h"

namespace mrclean {
namespace {

// What a KeyTable takes for a row, besides its key and its fields.
constexpr size_t index_bytes_for_each_row = 44;
constexpr size_t spilled_block_size = size_t{256} << 10;
// A KeyTable holds less than 4 GiB, and one key may have all the rows.
constexpr size_t most_bytes_in_partition = size_t{1} << 30;

struct HashedRow {
  TableRow row;
  uint64_t hash;
};

// Makes the index's value for the rows of one key. It lives until `buffer` changes.
std::string_view value_of(std::span<const HashedRow> same_key, Bytes& buffer) {
  std::array<char, longest_varint> count{};
  auto size = static_cast<size_t>(write_varint(count.data(), same_key.size()) - count.data());
  for (const HashedRow& each : same_key) size += each.row.fields.size();
  buffer.clear();
  char* out = write_varint(buffer.room(longest_varint + size), size);
  out = write_varint(out, same_key.size());
  for (const HashedRow& each : same_key) out = copy_padded(out, each.row.fields);
  buffer.end_at(out);
  return buffer.view();
}

size_t size_of_value(const char* value) {
  const char* rest = value;
  const size_t size = read_varint(rest);
  return static_cast<size_t>(rest - value) + size;
}

// Returns false as soon as a key comes again.
bool add_unique_rows(std::span<const HashedRow> rows, KeyTable& table) {
  constexpr size_t lead = 16;
  Bytes buffer;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i + lead < rows.size()) table.prefetch_bucket(rows[i + lead].hash);
    table.find_or_add({rows[i].row.key, rows[i].hash}, value_of(rows.subspan(i, 1), buffer));
    const bool was_known = table.size() == i;
    if (was_known) return false;
  }
  return true;
}

// Indexes rows among which some key is repeated, and returns the least such key.
std::string add_rows_by_key(std::span<HashedRow> rows, KeyTable& table) {
  std::ranges::sort(rows, [](const HashedRow& a, const HashedRow& b) {
    if (a.hash != b.hash) return a.hash < b.hash;
    return std::tie(a.row.key, a.row.rank) < std::tie(b.row.key, b.row.rank);
  });
  std::optional<std::string_view> repeated;
  Bytes buffer;
  while (!rows.empty()) {
    const HashedRow& first = rows.front();
    const auto end = std::ranges::find_if(
        rows, [&](const HashedRow& each) { return !equal_padded(each.row.key, first.row.key); });
    const std::span<const HashedRow> same(rows.begin(), end);
    table.find_or_add({first.row.key, first.hash}, value_of(same, buffer));
    if (same.size() > 1 && (!repeated || first.row.key < *repeated)) repeated = first.row.key;
    rows = rows.subspan(same.size());
  }
  return std::string(repeated.value());
}

}  // namespace

void JoinTable::start(Workspace space) {
  memory_ = space.memory;
  for (size_t worker = 0; worker < space.pool.size(); ++worker)
    lanes_.emplace_back(space.spill_folder);
}

void JoinTable::add(size_t worker, Batch& batch) {
  Lane& lane = lanes_[worker];
  const std::span<const HashedKey> keys = hash_columns(batch, keys_);
  const Packer packer(batch, columns_);
  size_t added = 0;
  bool has_huge_partition = false;
  for (const Row row : batch.rows()) {
    char* rank = batch.arena().room(longest_position + packer.longest(row));
    char* fields = write_position(rank, batch.position(row));
    const TableRow kept{keys[row].key, {rank, fields}, {fields, packer.pack(fields, row)}};
    Bytes& partition = lane.partitions[partition_of(keys[row])];
    const size_t before = partition.size();
    kept.append_to(partition);
    added += partition.size() - before;
    has_huge_partition |= partition.size() * lanes_.size() > most_bytes_in_partition;
    lane.longest_row = std::max(lane.longest_row, kept.fields.size());
  }
  lane.held_bytes += added;
  footprint_ += added + batch.rows().size() * index_bytes_for_each_row;
  if (footprint_ > memory_ || has_huge_partition) fits_ = false;
  if (!fits_ && lane.held_bytes > spilled_block_size) spill(lane);
}

void JoinTable::end_rows(size_t worker) {
  if (fits_) return;
  spill(lanes_[worker]);
  lanes_[worker].partitions = {};
}

void JoinTable::spill(Lane& lane) {
  constexpr size_t largest_kept_buffer = size_t{32} << 10;
  Bytes block;
  const auto add_to_block = [&](const TableRow& row) {
    row.append_to(block);
    if (block.size() < spilled_block_size) return;
    lane.spilled.write(block.view());
    block.clear();
  };
  for (Bytes& partition : lane.partitions) {
    for_each_table_row(partition.view(), add_to_block);
    partition.clear();
    if (partition.capacity() > largest_kept_buffer) partition = {};
  }
  lane.spilled.write(block.view());
  lane.held_bytes = 0;
}

uint64_t JoinTable::bytes_spilled() const {
  uint64_t size = 0;
  for (const Lane& lane : lanes_) size += lane.spilled.size();
  return size;
}

size_t JoinTable::longest_row() const {
  size_t longest = 0;
  for (const Lane& lane : lanes_) longest = std::max(longest, lane.longest_row);
  return longest;
}

void JoinTable::for_each_row(size_t worker, size_t workers,
                             const std::function<void(const TableRow&)>& visit) const {
  assert(index_.empty());
  const auto visit_all = [&](std::string_view rows) { for_each_table_row(rows, std::cref(visit)); };
  for (size_t i = worker; i < lanes_.size(); i += workers) {
    lanes_[i].spilled.for_each_block(visit_all);
    for (const Bytes& partition : lanes_[i].partitions) visit_all(partition.view());
  }
}

void JoinTable::build_index(ThreadPool& pool) {
  assert(fits_);
  index_.resize(partition_count);
  std::atomic<size_t> next = 0;
  pool.run([&](size_t /*worker*/) {
    for (size_t partition = next++; partition < partition_count; partition = next++)
      index_partition(partition);
  });
}

void JoinTable::index_partition(size_t partition) {
  std::vector<HashedRow> rows;
  size_t size = 0;
  for (const Lane& lane : lanes_) {
    size += lane.partitions[partition].size();
    for_each_table_row(lane.partitions[partition].view(), [&](const TableRow& row) {
      if (!is_empty_key(row.key, keys_.size())) rows.push_back({row, hash_of(row.key)});
    });
  }
  PartitionIndex& index = index_[partition];
  index.table.reserve(rows.size(), size);
  if (!add_unique_rows(rows, index.table)) {
    index.table = KeyTable();
    index.repeated_key = add_rows_by_key(rows, index.table);
  }
  for (Lane& lane : lanes_) lane.partitions[partition] = {};
}

std::optional<std::string> JoinTable::repeated_key() const {
  std::optional<std::string> least;
  for (const PartitionIndex& partition : index_) {
    if (partition.repeated_key && (!least || *partition.repeated_key < *least))
      least = partition.repeated_key;
  }
  return least;
}

std::span<const JoinTable::Matches> JoinTable::find(Rows rows, std::span<const HashedKey> keys,
                                                    Arena& arena) const {
  assert(has_index());
  const auto table_of = [&](Row row) -> const KeyTable& {
    return index_[partition_of(keys[row])].table;
  };
  constexpr size_t cache_size = size_t{512} << 10;
  if (footprint_ > cache_size) {
    for (const Row row : rows) table_of(row).prefetch_bucket(keys[row].hash);
    for (const Row row : rows) table_of(row).prefetch_entry(keys[row].hash, padding);
  }
  const std::span<Matches> found = arena.array<Matches>(keys.size());
  for (const Row row : rows) {
    const KeyTable& table = table_of(row);
    const KeyTable::Handle handle = table.find(keys[row]);
    found[row] = {};
    if (handle == KeyTable::absent) continue;
    const char* value = table.value(handle);
    read_varint(value);  // the size
    found[row].count = read_varint(value);
    found[row].fields = value;
  }
  return found;
}

std::optional<std::string> JoinTable::search_keys(
    ThreadPool& pool, const std::function<bool(std::string_view)>& is_wanted) {
  std::mutex mutex;
  std::optional<std::string> least;
  const auto try_key = [&](std::string_view key) {
    if (!is_wanted(key)) return;
    const std::lock_guard lock(mutex);
    if (!least || key < *least) least = key;
  };
  pool.for_each_worker([&](size_t worker) {
    if (index_.empty())
      return for_each_row(worker, pool.size(), [&](const TableRow& row) { try_key(row.key); });
    for (size_t partition = worker; partition < partition_count; partition += pool.size()) {
      index_[partition].table.for_each_entry([&](std::string_view key, const char* value) {
        try_key(key);
        return size_of_value(value);
      });
    }
  });
  return least;
}

}  // namespace mrclean
