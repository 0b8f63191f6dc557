#include "core/collect/group_tables.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace mrclean {
namespace {

// More would leave too few rows of a batch for each lock.
constexpr size_t most_shared_tables = 32;

}  // namespace

GroupTables::GroupTables(const Accumulators& accumulators, size_t workers, size_t memory, Emit emit)
    : accumulators_(accumulators), emit_(std::move(emit)) {
  const size_t shared = std::min(2 * workers, most_shared_tables);
  for (size_t i = 0; i < workers; ++i) own_.emplace_back(memory);
  for (size_t i = 0; i < shared; ++i)
    shared_.emplace_back(std::min(memory * workers * 3 / 4 / shared, size_t{256} << 20));
}

size_t GroupTables::fold(Table& table, Batch& batch, Rows rows,
                         std::span<const HashedKey> keys) const {
  const size_t known = table.keys.size();
  const std::string_view empty = accumulators_.empty_state();
  std::array<KeyTable::Handle, most_rows> handles;
  std::array<char*, most_rows> states;
  table.keys.prefetch(rows, keys, empty.size());
  for (const Row row : rows) handles[row] = table.keys.find_or_add(keys[row], empty);
  for (const Row row : rows) states[row] = table.keys.value(handles[row]);
  accumulators_.add(batch, rows, states.data(), table.arena);
  table.rows += rows.size();
  return table.keys.size() - known;
}

size_t GroupTables::add(size_t worker, Batch& batch, std::span<const HashedKey> keys) {
  constexpr size_t keys_to_judge_by = 20'000;
  Table& table = own_[worker].table;
  const bool shares = shares_.load(std::memory_order_relaxed);
  const size_t begun =
      shares ? add_to_shared(worker, batch, keys) : fold(table, batch, batch.rows(), keys);
  // Keys that come often would pass from one core's cache to another's in a shared table.
  if (!shares && own_.size() > 1 && table.keys.size() > keys_to_judge_by &&
      10 * table.keys.size() > 9 * table.rows)
    shares_ = true;
  if (table.is_full(table.memory / (shares ? 4 : 1))) empty(worker, table);
  return begun;
}

size_t GroupTables::add_to_shared(size_t worker, Batch& batch, std::span<const HashedKey> keys) {
  std::array<std::array<Row, most_rows>, most_shared_tables> rows;
  std::array<size_t, most_shared_tables> counts{};
  const size_t tables = shared_.size();
  for (const Row row : batch.rows()) {
    const size_t index = (keys[row].hash >> 32) * tables >> 32;
    rows[index][counts[index]++] = row;
  }
  size_t begun = 0;
  constexpr size_t most_rounds = 200;
  size_t left = batch.rows().size();
  for (size_t turn = 0; left > 0; ++turn) {
    const size_t index = (2 * worker + turn) % tables;
    if (counts[index] == 0) continue;
    // A table that stays busy is growing, which is not worth the wait.
    std::unique_lock lock(shared_[index].mutex, std::try_to_lock);
    if (!lock && turn < most_rounds * tables) continue;
    left -= counts[index];
    Table& table = lock ? shared_[index].table : own_[worker].table;
    begun += fold(table, batch, {rows[index].data(), std::exchange(counts[index], 0)}, keys);
    if (!lock || !table.is_full(table.memory)) continue;
    Table full = std::exchange(table, Table(table.memory));
    lock.unlock();
    empty(worker, full);
  }
  return begun;
}

void GroupTables::finish(size_t worker) {
  empty(worker, own_[worker].table);
  for (size_t index = worker; index < shared_.size(); index += own_.size())
    empty(worker, shared_[index].table);
}

void GroupTables::empty(size_t worker, Table& table) const {
  Bytes saved;
  table.keys.for_each(accumulators_.empty_state().size(),
                      [&](std::string_view key, const char* state) {
                        saved.clear();
                        accumulators_.save(state, saved);
                        emit_(worker, key, saved.view());
                      });
  table = Table(table.memory);
}

}  // namespace mrclean
