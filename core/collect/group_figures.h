#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/collect/group_tables.h"
#include "core/collect/value_series.h"
#include "core/engine/sink.h"

namespace mrclean {

// The aggregates of each group, for a collector whose records have a partition key. A group's
// records of figures sort before any others that the collector gives it: first the summary, then
// each series of values.
//
//   | partition |   | saved states of the accumulators |
class GroupFigures final : public Reducer {
 public:
  // What is known of one group, as far as its records have been read.
  struct State {
    Bytes summary;
    std::vector<uint64_t> counts;
    std::vector<ValueSeries::State> walks;
  };

  // With `key_kinds`, it also finds the kind of each of those columns, and counts the rows.
  explicit GroupFigures(std::span<const Aggregation> functions,
                        const std::optional<Slots>& key_kinds = {});

  bool empty() const { return accumulator_count_ == 0 && walked_.empty(); }
  bool has_series() const { return !series_.empty(); }

  // Takes memory out of the workspace. The sorter must be started before add() is called.
  void start(Workspace& space, std::function<Sorter::Lane&(size_t worker)> lane_of);
  void add(size_t worker, Batch& batch, std::span<const HashedKey> groups);
  void end_rows(size_t worker);
  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override;

  // For a new group.
  void clear(State& state) const;
  // `partition` is the start of the record's key.
  bool owns(SortRecord record, std::string_view partition) const {
    const std::string_view rest = record.key().substr(partition.size());
    return rest.empty() || (has_series() && rest.front() != ValueSeries::after_all_tags);
  }
  // Returns false if the record is none of its own.
  bool absorb(SortRecord record, std::string_view partition, State& state) const {
    if (!owns(record, partition)) return false;
    absorb_own(record, record.key().substr(partition.size()), state);
    return true;
  }

  // Once all of a group's figures are in: a field for each of result_slots(). Text lives in
  // `arena`.
  void results(const State& state, std::span<Field> out, Arena& arena) const;
  // Those of the key kinds come first, and are no_slot.
  const Slots& result_slots() const { return result_slots_; }
  uint64_t row_count(const State& state) const { return state.counts.front(); }

 private:
  // A function that walks a series.
  struct Walk {
    Aggregation function;
    size_t series;
    size_t count;  // of a quantile: which of State::counts is that of its values
  };

  void absorb_own(SortRecord record, std::string_view rest_of_key, State& state) const;
  size_t add_count(Slot input);
  void add_accumulator(std::unique_ptr<Accumulator> accumulator, Slot result);
  void add_walk(const Aggregation& function);

  Accumulators accumulators_;  // the counts, and then those that give results
  size_t accumulator_count_ = 0;
  size_t count_count_ = 0;
  std::vector<ValueSeries> series_;
  std::vector<Walk> walked_;
  Slots result_slots_;
  std::function<Sorter::Lane&(size_t)> lane_of_;
  std::optional<GroupTables> tables_;
};

}  // namespace mrclean
