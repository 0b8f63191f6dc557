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

Profiler::Profiler(std::vector<std::string> names, Slot late_keys, Dialect dialect, Render render)
    : names_(std::move(names)),
      late_keys_(late_keys),
      dialect_(std::move(dialect)),
      render_(std::move(render)),
      value_limit_(value_limit_for(names_.size())),
      whole_(empty_columns()) {}

std::vector<ColumnSummary> Profiler::empty_columns() const {
  std::vector<ColumnSummary> columns;
  columns.reserve(names_.size());
  for (Slot slot = 0; slot < names_.size(); ++slot) {
    columns.emplace_back(slot, value_limit_, dialect_);
  }
  return columns;
}

void Profiler::start(Workspace space) {
  lanes_.resize(space.crew.size());
  start_sorter(space, nullptr);
}

void Profiler::add(size_t worker, Batch& batch) {
  if (batch.rows().empty()) return;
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
    batch.tally().firsts[late_keys_number()].note(batch.record(row).line,
                                                  members.substr(0, members.size() - 1));
  }
}

void Profiler::empty_into_whole(Lane& lane) {
  const std::lock_guard lock(whole_mutex_);
  for (size_t i = 0; i < lane.columns.size(); ++i) whole_[i].merge(std::move(lane.columns[i]));
  lane.columns = std::vector<ColumnSummary>();
}

void Profiler::emit_without_rows(Outlet& outlet) {
  Profile profile{total_.merged, {}, total_.firsts[late_keys_number()]};
  int64_t day_first_lead = 0;
  for (const ColumnSummary& column : whole_) day_first_lead += column.day_first_lead();
  profile.columns.reserve(names_.size());
  for (size_t i = 0; i < names_.size(); ++i) {
    profile.columns.push_back(ColumnSummary(std::move(whole_[i])).finish(total_, day_first_lead));
    profile.columns.back().name = names_[i];
  }
  outlet.parcel.text.append(render_(profile, total_));
}

}  // namespace mrclean
