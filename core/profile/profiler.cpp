#include "core/profile/profiler.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "core/base/characters.h"
#include "core/data/packing.h"

namespace mrclean {
namespace {

constexpr size_t row_sample_size = 24;

// Only the width of the table may decide this, since it shows in the output.
size_t value_limit_for(size_t columns) {
  return std::clamp<size_t>(std::bit_floor(65536 / std::max<size_t>(columns, 1)), 16, 16384);
}

}  // namespace

Profiler::Profiler(std::vector<Column> columns, Slots whole_row, Slot late_keys)
    : columns_(std::move(columns)),
      whole_row_(std::move(whole_row)),
      late_keys_(late_keys),
      value_limit_(value_limit_for(columns_.size())),
      whole_(empty_columns()) {}

std::vector<ColumnSummary> Profiler::empty_columns() const {
  std::vector<ColumnSummary> columns;
  columns.reserve(columns_.size());
  for (const Column& column : columns_)
    columns.emplace_back(columns.size(), column.slot, value_limit_);
  return columns;
}

void Profiler::start(Workspace space) {
  lanes_.resize(space.pool.size());
  repeats_ = Repeats(space.pool.size());
  // The summaries have the other half.
  space.memory = std::min(space.memory / 2, std::max(size_t{256} << 20, space.pool.size() << 25));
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
  for (ColumnSummary& column : lane.columns) column.add(batch, places, sorter().lane(worker));
  add_rows(worker, batch, places);
  for (const Row row : late_keys_ == no_slot ? Rows() : batch.rows()) {
    const std::string_view members = batch.column(late_keys_)[row].text();
    if (!members.empty())
      lane.late_keys.note(1, places[row], members.substr(0, members.size() - 1));
  }
}

void Profiler::add_rows(size_t worker, Batch& batch, std::span<const RowPlace> places) {
  const Packer packer(batch, whole_row_);
  Bytes& packed = batch.new_buffer();
  for (const Row row : batch.rows()) {
    char* start = packed.room(packer.longest(row));
    const XXH128_hash_t hash =
        XXH3_128bits(start, static_cast<size_t>(packer.pack_text(start, row) - start));
    std::array<char, padding> bytes;
    std::string_view sample = batch.record(row).raw();
    if (sample.empty() && !whole_row_.empty()) sample = packer.columns().front()[row].text();
    Repeats::add(
        sorter().lane(worker), static_cast<uint32_t>(columns_.size()),
        {{bytes.data(), store(bytes.data(), hash)}, hash.low64}, places[row],
        sample.empty() ? std::string_view(no_text.data(), 1) : sample.substr(0, row_sample_size));
  }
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
  profile.duplicates = repeats_.of(static_cast<uint32_t>(columns_.size()));
  std::string& sample = profile.duplicates.sample;
  if (sample.size() == row_sample_size) sample = std::string(whole_characters(sample)) + "…";
  if (sample.starts_with('\0')) sample.clear();
  int64_t day_first_lead = 0;
  for (const ColumnSummary& column : whole_) day_first_lead += column.day_first_lead();
  const std::set<Slot> own(whole_row_.begin(), whole_row_.end());
  for (size_t i = 0; i < columns_.size(); ++i) {
    profile.columns.push_back(ColumnSummary(std::move(whole_[i])).finish(repeats_, day_first_lead));
    profile.columns.back().name = columns_[i].name;
    profile.columns.back().is_nested = !own.contains(columns_[i].slot);
  }
  return profile;
}

}  // namespace mrclean
