#include "core/profile/profiler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "core/base/characters.h"
#include "core/data/key_table.h"

namespace mrclean {
namespace {

constexpr size_t row_sample_size = 24;

// Only the width of the table may decide this, since it shows in the output.
size_t value_limit_for(size_t columns) {
  return std::clamp<size_t>(std::bit_floor(65536 / std::max<size_t>(columns, 1)), 16, 16384);
}

}  // namespace

Profiler::Profiler(std::vector<ProfiledColumn> columns, Slots whole_row, Slot late_keys)
    : columns_(std::move(columns)),
      whole_row_(std::move(whole_row)),
      late_keys_(late_keys),
      value_limit_(value_limit_for(columns_.size())) {}

std::vector<ColumnSummary> Profiler::empty_columns() const {
  std::vector<ColumnSummary> columns;
  columns.reserve(columns_.size());
  for (const ProfiledColumn& column : columns_)
    columns.emplace_back(columns.size(), column, value_limit_);
  return columns;
}

size_t Profiler::fixed_memory(uint64_t rows) const {
  constexpr size_t bytes_for_each_value = 232;
  return columns_.size() * (2 * sizeof(ColumnSummary) +
                            std::min<uint64_t>(rows, Extremes::limit) * bytes_for_each_value);
}

void Profiler::start(Workspace space) {
  whole_ = empty_columns();
  lanes_.resize(space.pool.size());
  // The summaries have the other half.
  const size_t memory =
      std::min(space.memory / 2, std::max(size_t{384} << 20, space.pool.size() << 25));
  repeats_.emplace(columns_.size() + 1, space.pool.size(), memory / 2, *space.input.share_done);
  space.memory = memory / 2;
  start_sorter(space, nullptr);
}

void Profiler::add(size_t worker, Batch& batch) {
  batch.tally().merged += batch.rows().size();
  const std::span<RowPlace> places = batch.arena().array<RowPlace>(batch.size());
  for (const Row row : batch.rows())
    places[row] = {batch.position(row), batch.origin_in_input(row)};
  Lane& lane = lanes_[worker];
  if (std::exchange(lane.last_position, places[batch.rows().front()].position) > lane.last_position)
    empty_into_whole(lane);
  if (lane.columns.empty()) lane.columns = empty_columns();
  lane.rows += batch.rows().size();
  std::array<uint64_t, most_rows> row_hashes{};
  const auto hash_column = [&](Slot slot) {
    constexpr uint64_t odd = 0x9E3779B97F4A7C15;
    const Field* fields = batch.text(slot);
    uint64_t* hashes = batch.arena().array<uint64_t>(batch.size()).data();
    for (const Row row : batch.rows()) {
      hashes[row] = hash_of(fields[row].text());
      row_hashes[row] = std::rotl(row_hashes[row] * odd, 29) + hashes[row];
    }
    return hashes;
  };
  const auto count = static_cast<uint32_t>(columns_.size());
  const std::span<const uint64_t*> hashes = batch.arena().array<const uint64_t*>(count);
  for (uint32_t i = 0; i < count; ++i) hashes[i] = hash_column(columns_[i].slot);
  if (late_keys_ != no_slot) hash_column(late_keys_);

  Sorter::Lane& overflow = sorter().lane(worker);
  repeats_->prefetch(count, batch.rows(), row_hashes.data());
  for (uint32_t i = 0; i < count; ++i) {
    const Rows key_rows = lane.columns[i].find_key_rows(batch);
    repeats_->prefetch(i, key_rows, hashes[i]);
    lane.columns[i].add(batch, hashes[i], places);
    const auto text = [fields = batch.text(columns_[i].slot)](Row row) {
      return fields[row].text();
    };
    repeats_->add(worker, i, key_rows, hashes[i], places, text, overflow);
  }
  repeats_->add(
      worker, count, batch.rows(), row_hashes.data(), places,
      [&](Row row) { return sample_of(batch, row); }, overflow);
  for (const Row row : late_keys_ == no_slot ? Rows() : batch.rows()) {
    const std::string_view members = batch.column(late_keys_)[row].text();
    if (!members.empty())
      lane.late_keys.note(1, places[row], members.substr(0, members.size() - 1));
  }
}

std::string_view Profiler::sample_of(Batch& batch, Row row) const {
  char* const start = batch.arena().room(2 * row_sample_size + 1);
  char* out = start;
  for (size_t i = 0; i < whole_row_.size() && out < start + row_sample_size; ++i) {
    if (i > 0) *out++ = ',';
    out = copy_padded(out, batch.text(whole_row_[i])[row].text().substr(0, row_sample_size));
  }
  return batch.arena().keep(std::min(out, start + row_sample_size));
}

void Profiler::empty_into_whole(Lane& lane) {
  const std::lock_guard lock(whole_mutex_);
  for (size_t i = 0; i < lane.columns.size(); ++i) whole_[i].merge(std::move(lane.columns[i]));
  lane.columns = std::vector<ColumnSummary>();
}

Profile Profiler::finish() {
  Profile profile;
  for (const Lane& lane : lanes_) {
    profile.rows += lane.rows;
    profile.late_keys += lane.late_keys;
  }
  profile.duplicates = repeats_->of(static_cast<uint32_t>(columns_.size()));
  std::string& sample = profile.duplicates.sample;
  if (sample.size() == row_sample_size) sample = std::string(whole_characters(sample)) + "…";
  int64_t day_first_lead = 0;
  for (const ColumnSummary& column : whole_) day_first_lead += column.day_first_lead();
  const std::set<Slot> own(whole_row_.begin(), whole_row_.end());
  for (size_t i = 0; i < columns_.size(); ++i) {
    profile.columns.push_back(
        ColumnSummary(std::move(whole_[i])).finish(*repeats_, day_first_lead));
    profile.columns.back().name = columns_[i].name;
    profile.columns.back().is_nested = !own.contains(columns_[i].slot);
  }
  return profile;
}

}  // namespace mrclean
