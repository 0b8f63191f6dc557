#include "core/profile/profiler.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <set>

#include "core/base/characters.h"
#include "core/data/key_table.h"

namespace mrclean {
namespace {

constexpr size_t row_sample_size = 24;

// How many different values of each column are counted exactly. That shows in the output, so only
// the width of the table may decide it.
size_t value_limit_for(size_t columns) {
  constexpr size_t values_in_all = 65536;
  constexpr size_t least_limit = 16;
  const size_t share = std::bit_floor(values_in_all / std::max<size_t>(columns, 1));
  return std::clamp(share, least_limit, ValueCounts::most_limit);
}

// The hashes of a batch's fields, one column after another, and of its whole rows.
class RowHasher {
 public:
  // Hashes the next column, and returns the rows whose text is not empty. Only those get a hash.
  RowSelection add_column(const Field* fields, Rows rows) {
    constexpr uint64_t odd_factor = 0x9E3779B97F4A7C15;
    constexpr int rotation = 29;
    // Empty fields are left out of a row's hash, so the others must tell their column.
    column_salt_ += odd_factor;
    const uint64_t salt = column_salt_;
    RowSelection filled = select_rows(rows, [&](Row row) { return fields[row].size != 0; });
    for (const Row row : filled) {
      const uint64_t hash = hash_of(fields[row].text());
      field_hashes_[row] = hash;
      row_hashes_[row] = std::rotl(row_hashes_[row] * odd_factor, rotation) + hash + salt;
    }
    return filled;
  }

  // Both are indexed by Row. The first is of the column that was added last.
  const uint64_t* field_hashes() const { return field_hashes_.data(); }
  const uint64_t* row_hashes() const { return row_hashes_.data(); }

 private:
  uint64_t column_salt_ = 0;
  std::array<uint64_t, most_rows> field_hashes_;
  std::array<uint64_t, most_rows> row_hashes_{};
};

}  // namespace

Profiler::Profiler(std::vector<ProfiledColumn> columns, Slots whole_row,
                   LateKeyFinder late_key_finder)
    : columns_(std::move(columns)),
      whole_row_(std::move(whole_row)),
      late_key_finder_(std::move(late_key_finder)),
      value_limit_(value_limit_for(columns_.size())) {}

size_t Profiler::fixed_memory(uint64_t rows) const {
  // A value may be among the highs and the lows, and have an entry in ValueCounts.
  constexpr size_t bytes_per_value = 2 * sizeof(Extremes::Entry) + sizeof(ValueCounts::Entry) + 8;
  const size_t values = std::min<uint64_t>(rows, Extremes::limit);
  return columns_.size() * (2 * sizeof(ColumnSummary) + values * bytes_per_value);
}

void Profiler::start(Workspace space) {
  pool_ = &space.pool;
  const size_t workers = space.pool.size();
  workers_.resize(workers);
  for (const ProfiledColumn& column : columns_) totals_.emplace_back(column, value_limit_);

  // The workers' summaries get half of the memory, and each thread has an allowance besides.
  constexpr size_t allowance_per_worker = size_t{1} << 20;
  entries_memory_ =
      space.memory / 2 / workers + allowance_per_worker + fixed_memory(Extremes::limit);

  // The repeats get the other half, up to a size past which they spill rather than crowd the
  // machine. Their tables and their sorter share that equally.
  constexpr size_t ample_memory = size_t{384} << 20;
  constexpr size_t ample_per_worker = size_t{32} << 20;
  const size_t for_repeats =
      std::min(space.memory / 2, std::max(ample_memory, workers * ample_per_worker));
  repeats_.emplace(whole_row_column() + 1, workers, for_repeats / 2, *space.input.share_done);
  space.memory = for_repeats / 2;
  start_sorter(space, nullptr);
}

// Leaves the worker with summaries that may take a batch which begins at `first`.
void Profiler::prepare_summaries(size_t worker, const RowPlace& first) {
  WorkerState& state = workers_[worker];
  size_t footprint = 0;
  for (ColumnSummary& summary : state.summaries) footprint += summary.values().entries_footprint();
  // Positions go back where a worker turns to an earlier input.
  if (first.position < state.last_position || footprint > entries_memory_)
    merge_into_totals(worker);
  state.last_position = first.position;
  if (!state.summaries.empty()) return;

  state.greatest_origin = first.origin;
  state.summaries.reserve(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    ColumnSummary& summary = state.summaries.emplace_back(columns_[i], value_limit_);
    const std::lock_guard lock(totals_[i].mutex);
    if (totals_[i].summary.values().is_full_before(first.position))
      summary.values().take_no_entries();
  }
}

void Profiler::add(size_t worker, Batch& batch) {
  const Rows rows = batch.rows();
  assert(!rows.empty());
  WorkerState& state = workers_[worker];
  batch.tally().merged += rows.size();
  state.rows += rows.size();

  RowPlace* const places = batch.arena().array<RowPlace>(batch.size()).data();
  for (const Row row : rows) places[row] = {batch.position(row), batch.origin_in_input(row)};
  prepare_summaries(worker, places[rows.front()]);
  bool origins_ascend = true;
  for (const Row row : rows) {
    if (places[row].origin < state.greatest_origin) {
      origins_ascend = false;
    } else {
      state.greatest_origin = places[row].origin;
    }
  }

  Sorter::Lane& overflow = sorter().lane(worker);
  RowHasher hasher;
  for (uint32_t column = 0; column < columns_.size(); ++column) {
    const Slot slot = columns_[column].slot;
    const Field* fields = batch.text(slot);
    const RowSelection filled = hasher.add_column(fields, rows);
    const RowSelection key_rows = state.summaries[column].add(
        {fields, places, hasher.field_hashes(), rows, filled, origins_ascend}, batch.type(slot));
    const auto text_of = [fields](Row row) { return fields[row].text(); };
    repeats_->add(worker, {column, key_rows, hasher.field_hashes(), places, text_of}, overflow);
  }

  // Rows that differ only in their late keys are no duplicates.
  if (const Slot members = late_key_finder_.unknown_members; members != no_slot)
    hasher.add_column(batch.text(members), rows);
  const auto sample = [&](Row row) { return sample_of(batch, row); };
  repeats_->add(worker, {whole_row_column(), rows, hasher.row_hashes(), places, sample}, overflow);
  late_key_finder_.find(batch, places, state.late_keys);
}

// The start of the row, with commas between its fields. It lives in the batch's arena.
std::string_view Profiler::sample_of(Batch& batch, Row row) const {
  // The last field may begin just before the end of the sample, after a comma.
  char* const start = batch.arena().room(2 * row_sample_size + 1);
  char* out = start;
  for (size_t i = 0; i < whole_row_.size() && out < start + row_sample_size; ++i) {
    if (i > 0) out = store(out, ',');
    out = copy_padded(out, batch.text(whole_row_[i])[row].text().substr(0, row_sample_size));
  }
  return batch.arena().keep(std::min(out, start + row_sample_size));
}

void Profiler::merge_into_totals(size_t worker) {
  std::vector<ColumnSummary> summaries = std::exchange(workers_[worker].summaries, {});
  // Workers end at about the same time, so each begins at a column of its own.
  const size_t first_column = worker * summaries.size() / workers_.size();
  for (size_t turn = 0; turn < summaries.size(); ++turn) {
    const size_t column = (first_column + turn) % summaries.size();
    // Taking it out frees each summary as its total grows.
    ColumnSummary summary = std::move(summaries[column]);
    summary.measure_deferred();
    const std::lock_guard lock(totals_[column].mutex);
    totals_[column].summary.merge(summary);
  }
}

void Profiler::for_each_column(const std::function<void(size_t)>& work) const {
  std::atomic<size_t> next = 0;
  pool_->run([&](size_t /*worker*/) {
    for (size_t column = next++; column < columns_.size(); column = next++) work(column);
  });
}

Profile Profiler::finish() {
  Profile profile;
  for (const WorkerState& state : workers_) {
    assert(state.summaries.empty());
    profile.rows += state.rows;
    profile.late_keys.merge(state.late_keys);
  }
  profile.duplicates = repeats_->of(whole_row_column());
  std::string& sample = profile.duplicates.sample;
  if (sample.size() == row_sample_size) sample = std::string(whole_characters(sample)) + "…";

  int64_t day_first_lead = 0;
  for (const Total& total : totals_) day_first_lead += total.summary.day_first_lead();
  const std::set<Slot> top_level(whole_row_.begin(), whole_row_.end());
  profile.columns.resize(columns_.size());
  for_each_column([&](size_t index) {
    // Taking it out frees each summary as the profile grows.
    ColumnSummary summary = std::move(totals_[index].summary);
    ColumnProfile& column = profile.columns[index];
    column = std::move(summary).finish(repeats_->of(static_cast<uint32_t>(index)), day_first_lead);
    column.name = columns_[index].name;
    column.is_nested = !top_level.contains(columns_[index].slot);
  });
  return profile;
}

}  // namespace mrclean
