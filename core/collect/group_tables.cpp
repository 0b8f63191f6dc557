#include "core/collect/group_tables.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace mrclean {
namespace {

// More would leave too few rows of a batch for each lock.
constexpr size_t most_shared_tables = 32;
constexpr size_t shared_tables_for_each_worker = 2;
// Once tables are shared, a worker's own may take one of this many parts of its memory.
constexpr size_t memory_parts = 4;

// The rows of a batch, by the shared table that their keys belong in.
class RowsByTable {
 public:
  RowsByTable(Rows rows, std::span<const HashedKey> keys, size_t tables) {
    for (const Row row : rows) {
      // A KeyTable uses the low half of the hash, so the high half chooses the table.
      const size_t table = (keys[row].hash >> 32) * tables >> 32;
      rows_[table][counts_[table]] = row;
      ++counts_[table];
    }
  }

  bool has_rows(size_t table) const { return counts_[table] > 0; }
  Rows take(size_t table) { return {rows_[table].data(), std::exchange(counts_[table], 0)}; }

 private:
  std::array<std::array<Row, most_rows>, most_shared_tables> rows_;
  std::array<size_t, most_shared_tables> counts_{};
};

}  // namespace

GroupTables::GroupTables(const Accumulators& accumulators, size_t workers, size_t memory, Emit emit)
    : accumulators_(accumulators), emit_(std::move(emit)) {
  constexpr size_t largest_shared_table = size_t{256} << 20;
  const size_t count = std::min(shared_tables_for_each_worker * workers, most_shared_tables);
  const size_t shared_memory = memory * workers * (memory_parts - 1) / memory_parts;
  for (size_t i = 0; i < workers; ++i) own_.emplace_back(memory);
  for (size_t i = 0; i < count; ++i)
    shared_.emplace_back(std::min(shared_memory / count, largest_shared_table));
}

// Returns how many rows began a group.
size_t GroupTables::fold(Table& table, Batch& batch, Rows rows,
                         std::span<const HashedKey> keys) const {
  const size_t known = table.keys.size();
  const std::string_view empty = accumulators_.empty_state();
  std::array<KeyTable::Handle, most_rows> handles;
  std::array<char*, most_rows> states;
  table.keys.prefetch(rows, keys, empty.size());
  for (const Row row : rows) handles[row] = table.keys.find_or_add(keys[row], empty);
  // Adding a key may move the states, so their addresses are taken only now.
  for (const Row row : rows) states[row] = table.keys.value(handles[row]);
  accumulators_.add(batch, rows, states.data(), table.arena);
  table.rows += rows.size();
  return table.keys.size() - known;
}

// Keys that come often would pass from one core's cache to another's in a shared table.
bool GroupTables::Table::has_mostly_new_keys() const {
  constexpr size_t keys_to_judge_by = 20'000;
  constexpr size_t least_percent = 90;
  return keys.size() > keys_to_judge_by && 100 * keys.size() > least_percent * rows;
}

size_t GroupTables::add(size_t worker, Batch& batch, Rows rows, std::span<const HashedKey> keys) {
  if (rows.empty()) return 0;
  Table& own = own_[worker];
  if (shares_.load(std::memory_order_relaxed)) {
    const size_t begun = add_to_shared(worker, batch, rows, keys);
    if (own.is_full(own.memory / memory_parts)) empty(worker, own);
    return begun;
  }
  const size_t begun = fold(own, batch, rows, keys);
  if (own_.size() > 1 && own.has_mostly_new_keys()) shares_ = true;
  if (own.is_full(own.memory)) empty(worker, own);
  return begun;
}

// A worker never waits for a table. It comes back to a busy one after the others, and if that is
// still busy it puts the rows in its own. The sorter's reducer merges what was so kept apart.
size_t GroupTables::add_to_shared(size_t worker, Batch& batch, Rows rows,
                                  std::span<const HashedKey> keys) {
  const size_t tables = shared_.size();
  RowsByTable waiting(rows, keys, tables);
  size_t begun = 0;
  size_t rows_left = rows.size();
  for (size_t turn = 0; rows_left > 0; ++turn) {
    const size_t index = (shared_tables_for_each_worker * worker + turn) % tables;
    if (!waiting.has_rows(index)) continue;
    std::unique_lock lock(shared_[index].mutex, std::try_to_lock);
    const bool is_first_round = turn < tables;
    if (!lock && is_first_round) continue;

    const Rows taken = waiting.take(index);
    rows_left -= taken.size();
    Table& table = lock ? shared_[index].table : own_[worker];
    begun += fold(table, batch, taken, keys);
    if (!lock || !table.is_full(table.memory)) continue;
    Table full = std::exchange(table, Table(table.memory));
    lock.unlock();
    empty(worker, full);
  }
  return begun;
}

void GroupTables::finish(size_t worker) {
  empty(worker, own_[worker]);
  for (size_t index = worker; index < shared_.size(); index += own_.size())
    empty(worker, shared_[index].table);
}

void GroupTables::empty(size_t worker, Table& table) const {
  Bytes saved;
  const auto emit_group = [&](std::string_view key, const char* state) {
    saved.clear();
    accumulators_.save(state, saved);
    emit_(worker, key, saved.view());
  };
  table.keys.for_each(accumulators_.empty_state().size(), emit_group);
  table = Table(table.memory);
}

}  // namespace mrclean
