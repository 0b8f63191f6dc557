#include "core/profile/profiler.h"

#include <algorithm>
#include <bit>

namespace mrclean {
namespace {

// Only the width of the table may decide this, since it shows in the output.
size_t value_limit_for(size_t columns) {
  return std::clamp<size_t>(std::bit_floor(65536 / std::max<size_t>(columns, 1)), 16, 16384);
}

}  // namespace

Profiler::Profiler(std::vector<Column> columns, Slot late_keys)
    : columns_(std::move(columns)),
      late_keys_(late_keys),
      value_limit_(value_limit_for(columns_.size())),
      whole_(empty_columns()) {}

std::vector<ColumnSummary> Profiler::empty_columns() const {
  std::vector<ColumnSummary> columns;
  columns.reserve(columns_.size());
  for (const Column& column : columns_) columns.emplace_back(column.slot, value_limit_);
  return columns;
}

void Profiler::add(size_t worker, Batch& batch) {
  batch.tally().merged += batch.rows().size();
  Lane& lane = lanes_[worker];
  if (batch.position(0) < lane.last_position) empty_into_whole(lane);
  lane.last_position = batch.position(0);
  if (lane.columns.empty()) lane.columns = empty_columns();
  for (ColumnSummary& column : lane.columns) column.add(batch);

  if (late_keys_ == no_slot) return;
  for (const Row row : batch.rows()) {
    const std::string_view members = batch.column(late_keys_)[row].text();
    if (members.empty()) continue;
    batch.tally().events[first_event_of(late_keys_)].note(batch.origin(row),
                                                          members.substr(0, members.size() - 1));
  }
}

void Profiler::empty_into_whole(Lane& lane) {
  const std::lock_guard lock(whole_mutex_);
  for (size_t i = 0; i < lane.columns.size(); ++i) whole_[i].merge(std::move(lane.columns[i]));
  lane.columns = std::vector<ColumnSummary>();
}

Profile Profiler::finish(const Tally& total) {
  Profile profile{total.merged,
                  {},
                  late_keys_ == no_slot ? Occurrence() : total.event(first_event_of(late_keys_))};
  int64_t day_first_lead = 0;
  for (const ColumnSummary& column : whole_) day_first_lead += column.day_first_lead();
  for (size_t i = 0; i < columns_.size(); ++i) {
    profile.columns.push_back(ColumnSummary(std::move(whole_[i])).finish(total, day_first_lead));
    profile.columns.back().name = columns_[i].name;
  }
  return profile;
}

}  // namespace mrclean
