#include "core/collect/group_figures.h"

#include <algorithm>

#include "core/collect/partition_key.h"

namespace mrclean {

GroupFigures::GroupFigures(std::span<const Aggregation> functions,
                           const std::optional<Slots>& key_kinds) {
  if (key_kinds) add_count(no_slot);
  for (const Aggregation& each : functions) {
    if (each.function->needs_all_values()) add_walk(each);
  }
  for (const Slot key : key_kinds.value_or(Slots()))
    add_accumulator(make_kind_accumulator(key), no_slot);
  for (const Aggregation& each : functions) {
    if (each.function->make_accumulator != nullptr)
      add_accumulator(each.function->make_accumulator(each), each.result);
  }
  for (const Walk& walk : walked_) result_slots_.push_back(walk.function.result);
}

size_t GroupFigures::add_count(Slot input) {
  accumulators_.push_back(input == no_slot ? make_count({}) : make_number_count(input));
  ++accumulator_count_;
  return count_count_++;
}

void GroupFigures::add_accumulator(std::unique_ptr<Accumulator> accumulator, Slot result) {
  accumulators_.push_back(std::move(accumulator));
  ++accumulator_count_;
  result_slots_.push_back(result);
}

void GroupFigures::add_walk(const Aggregation& function) {
  for (const Walk& other : walked_) {
    if (!series_[other.series].share_with(function)) continue;
    walked_.push_back({function, other.series, other.count});
    return;
  }
  const bool needs_count = ValueSeries::kind_for(*function.function) == ValueSeries::Kind::numbers;
  walked_.push_back({function, series_.size(), needs_count ? add_count(function.input) : SIZE_MAX});
  series_.emplace_back(series_.size(), function);
}

void GroupFigures::start(Workspace& space, std::function<Sorter::Lane&(size_t)> lane_of) {
  lane_of_ = std::move(lane_of);
  if (accumulator_count_ == 0) return;
  const auto add_summary = [this](size_t worker, std::string_view group, std::string_view saved) {
    Sorter::Lane& lane = lane_of_(worker);
    char* start = lane.room(partition_overhead + group.size() + saved.size());
    char* key_end = write_partition(start, {group, hash_of(group)});
    lane.add({start, key_end}, copy_padded(key_end, saved));
  };
  tables_.emplace(accumulators_, space.pool.size(), space.take_table_memory(), add_summary);
}

void GroupFigures::add(size_t worker, Batch& batch, std::span<const HashedKey> groups) {
  if (tables_) tables_->add(worker, batch, groups);
  for (const ValueSeries& series : series_) series.add(batch, groups, lane_of_(worker));
}

void GroupFigures::end_rows(size_t worker) {
  if (tables_) tables_->finish(worker);
}

// Only records of figures can share a key.
size_t GroupFigures::reduce(std::span<SortEntry> sorted, Arena& arena) const {
  size_t kept = 0;
  Accumulators::Merger merger(accumulators_);
  for_each_key(sorted, [&](std::span<SortEntry> same) {
    SortRecord record = same.front().record;
    if (same.size() > 1) {
      const bool is_summary = record.key().size() == partition_of(record).size();
      record = is_summary ? merger.merge(same, arena) : ValueSeries::merge(same, arena);
    }
    sorted[kept++].record = record;
  });
  return kept;
}

void GroupFigures::clear(State& state) const {
  state.summary.clear();
  state.counts.assign(count_count_, 0);
  state.walks.resize(walked_.size());
  for (ValueSeries::State& walk : state.walks) walk.clear();
}

void GroupFigures::absorb_own(SortRecord record, std::string_view rest_of_key, State& state) const {
  if (rest_of_key.empty()) {
    const char* saved = record.value().data();
    for (uint64_t& count : state.counts) count = read_saved_count(saved);
    state.summary.append_padded({saved, record.value().end()});
    return;
  }
  const size_t series = ValueSeries::index_in(rest_of_key);
  for (size_t i = 0; i < walked_.size(); ++i) {
    const Walk& walk = walked_[i];
    if (walk.series != series) continue;
    const uint64_t value_count = walk.count == SIZE_MAX ? 0 : state.counts[walk.count];
    ValueSeries::advance(walk.function, rest_of_key, record.value(), value_count, state.walks[i]);
  }
}

void GroupFigures::results(const State& state, std::span<Field> out, Arena& arena) const {
  // Results may view what was saved, and the state will be reused before the batch is flushed.
  std::string_view summary = arena.copy(state.summary.view());
  if (summary.empty() && accumulator_count_ > count_count_) {
    Bytes none;
    accumulators_.save(accumulators_.empty_state().data(), none);
    summary = arena.copy(none.view().substr(count_count_));  // a count of 0 takes one byte
  }
  const char* saved = summary.data();
  size_t next = 0;
  for (size_t i = count_count_; i < accumulator_count_; ++i)
    accumulators_[i].results({&saved, 1}, &out[next++], arena);
  for (size_t i = 0; i < walked_.size(); ++i)
    out[next++] = ValueSeries::result(walked_[i].function, state.walks[i], arena);
}

}  // namespace mrclean
