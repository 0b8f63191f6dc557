#include "core/collect/group_figures.h"

#include <algorithm>
#include <cassert>

#include "core/collect/partition_key.h"

// A group with only such functions as join() and count_distinct() needs the tables just to count
// its rows and to find the kinds of its keys. The usual row tells both without them: it has a value
// in the first series, which counts it, and keys of plain text, which is the least kind. Such rows
// pass the tables by, and a group of only such rows has no record of accumulators.
namespace mrclean {
namespace {

constexpr size_t count_of_rows = 0;  // its index among the counts

}  // namespace

GroupFigures::GroupFigures(std::span<const Aggregation> functions,
                           const std::optional<Slots>& key_columns)
    : key_columns_(key_columns.value_or(Slots())) {
  if (key_columns) add_count(make_count({}));
  for (const Aggregation& each : functions) {
    if (each.function->needs_all_values()) add_walk(each);
  }
  const bool counts_only_rows = key_columns && count_total_ == 1;
  if (counts_only_rows && has_series() && walks_.size() == functions.size())
    values_in_tables_ = add_count(series_.front().make_count());

  for (const Slot key : key_columns_) add_accumulator(make_kind_accumulator(key), no_slot);
  for (const Aggregation& each : functions) {
    if (each.function->make_accumulator != nullptr)
      add_accumulator(each.function->make_accumulator(each), each.result);
  }
  for (const Walk& walk : walks_) result_slots_.push_back(walk.function.result);

  Bytes no_rows{Field().text()};
  accumulators_.save(accumulators_.empty_state().data(), no_rows);
  State state;
  clear(state);
  absorb_accumulators(no_rows.view(), state);
  states_of_no_rows_ = state.saved_states;
}

// Returns its index among the counts.
size_t GroupFigures::add_count(std::unique_ptr<Accumulator> count) {
  assert(accumulators_.size() == count_total_);  // the counts come first
  accumulators_.push_back(std::move(count));
  return count_total_++;
}

void GroupFigures::add_accumulator(std::unique_ptr<Accumulator> accumulator, Slot result) {
  accumulators_.push_back(std::move(accumulator));
  result_slots_.push_back(result);
}

void GroupFigures::add_walk(const Aggregation& function) {
  for (const Walk& other : walks_) {
    if (!series_[other.series].share_with(function)) continue;
    walks_.push_back({function, other.series, other.count});
    return;
  }
  const size_t index = series_.size();
  const ValueSeries& series = series_.emplace_back(index, function);
  std::optional<size_t> count;
  if (series.kind() == ValueSeries::Kind::numbers) count = add_count(series.make_count());
  walks_.push_back({function, index, count});
}

void GroupFigures::start(Workspace& space, Collector& collector) {
  collector_ = &collector;
  if (accumulators_.size() == 0) return;
  const auto add_record = [this](size_t worker, std::string_view group, std::string_view saved) {
    Sorter::Lane& lane = collector_->sorter().lane(worker);
    char* start = lane.room(partition_overhead + group.size() + saved.size());
    char* key_end = write_partition(start, {group, hash_of(group)});
    lane.add({start, key_end}, copy_padded(key_end, saved));
  };
  tables_.emplace(accumulators_, space.pool.size(), space.take_table_memory(), add_record);
}

// The rows live in the batch's arena.
Rows GroupFigures::rows_for_tables(Batch& batch) const {
  if (!values_in_tables_) return batch.rows();
  const std::span<bool> may_pass = series_.front().find_values(batch);
  for (const Slot key : key_columns_) {
    const Field* fields = batch.text(key);
    for (const Row row : batch.rows()) may_pass[row] &= fields[row].kind == FieldKind::text;
  }
  const std::span<Row> others = batch.arena().array<Row>(batch.rows().size());
  size_t count = 0;
  for (const Row row : batch.rows()) {
    others[count] = row;
    count += !may_pass[row];
  }
  return others.first(count);
}

void GroupFigures::add(size_t worker, Batch& batch, std::span<const HashedKey> groups) {
  if (tables_) tables_->add(worker, batch, rows_for_tables(batch), groups);
  for (const ValueSeries& series : series_)
    series.add(batch, groups, collector_->sorter().lane(worker));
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
      const bool has_accumulators = record.key().size() == partition_of(record).size();
      record = has_accumulators ? merger.merge(same, arena) : ValueSeries::merge(same, arena);
    }
    sorted[kept++].record = record;
  });
  return kept;
}

void GroupFigures::clear(State& state) const {
  state.counts.assign(count_total_, 0);
  state.saved_states.clear();
  state.first_series_size = 0;
  state.walks.resize(walks_.size());
  for (ValueSeries::State& walk : state.walks) walk.clear();
}

void GroupFigures::absorb_accumulators(std::string_view value, State& state) const {
  assert(state.saved_states.empty());  // the reducer leaves a group one such record
  const char* saved = value.data();
  for (uint64_t& count : state.counts) count = read_saved_count(saved);
  state.saved_states.append_padded({saved, value.end()});
}

void GroupFigures::absorb(SortRecord record, std::string_view partition, State& state) const {
  assert(owns(record, partition));
  if (record.key().size() == partition.size()) return absorb_accumulators(record.value(), state);
  const ValueSeries::Item item = ValueSeries::read(record, partition.size());
  if (item.series == 0) state.first_series_size += item.count;
  for (size_t i = 0; i < walks_.size(); ++i) {
    const Walk& walk = walks_[i];
    if (walk.series == item.series)
      ValueSeries::advance(walk.function, item, value_count(walk, state), state.walks[i]);
  }
}

GroupFigures::Stretch GroupFigures::summarize(std::span<const SortEntry> entries,
                                              std::string_view partition) const {
  Stretch stretch;
  if (!entries.empty() && entries.front().record.key().size() == partition.size()) {
    stretch.accumulators = entries.front().record.value();
    entries = entries.subspan(1);
  }
  for (size_t index = 0; index < series_.size(); ++index) {
    const auto end = std::ranges::partition_point(entries, [&](const SortEntry& entry) {
      return ValueSeries::read(entry.record, partition.size()).series == index;
    });
    stretch.series.push_back(series_[index].summarize({entries.begin(), end}, partition.size()));
    entries = {end, entries.end()};
  }
  assert(entries.empty());
  return stretch;
}

void GroupFigures::absorb(const Stretch& stretch, State& state) const {
  if (!stretch.accumulators.empty()) absorb_accumulators(stretch.accumulators, state);
  if (has_series()) state.first_series_size += stretch.series.front().value_count;
  for (size_t i = 0; i < walks_.size(); ++i) {
    const Walk& walk = walks_[i];
    ValueSeries::skip(walk.function, stretch.series[walk.series], value_count(walk, state),
                      state.walks[i]);
  }
}

uint64_t GroupFigures::rows_past_tables(const State& state) const {
  return values_in_tables_ ? state.first_series_size - state.counts[*values_in_tables_] : 0;
}

uint64_t GroupFigures::row_count(const State& state) const {
  return state.counts[count_of_rows] + rows_past_tables(state);
}

void GroupFigures::results(const State& state, std::span<Field> out, Arena& arena) const {
  assert(out.size() == result_slots_.size());
  const size_t accumulated = accumulators_.size() - count_total_;
  if (rows_past_tables(state) > 0) {
    assert(accumulated == key_columns_.size());
    std::ranges::fill(out.first(accumulated), Field(FieldKind::text));
  } else {
    // Results may view what was saved, and the state will be reused before the batch is flushed.
    const Bytes& states = state.saved_states.empty() ? states_of_no_rows_ : state.saved_states;
    const char* saved = arena.copy(states.view()).data();
    for (size_t i = 0; i < accumulated; ++i)
      accumulators_[count_total_ + i].results({&saved, 1}, &out[i], arena);
  }
  for (size_t i = 0; i < walks_.size(); ++i)
    out[accumulated + i] = ValueSeries::result(walks_[i].function, state.walks[i], arena);
}

}  // namespace mrclean
