#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/collect/group_tables.h"
#include "core/collect/value_series.h"
#include "core/engine/collector.h"

namespace mrclean {

// The aggregates of each group, for a collector whose records have a partition key. A group's
// records of figures sort before any others that the collector gives it. First comes the record of
// its accumulators, which are folded in tables:
//
//   key | partition |      value | saved counts | saved states that give results |
//
// Then come the records of each ValueSeries.
class GroupFigures final : public Reducer {
 public:
  // What is known of one group, as far as its records have been read.
  struct State {
    std::vector<uint64_t> counts;
    Bytes saved_states;
    uint64_t first_series_size = 0;  // in values
    std::vector<ValueSeries::State> walks;
  };

  // Some neighbouring records of one group, summed up. It views those records.
  struct Stretch {
    std::string_view accumulators;             // the value of that record, if it is among them
    std::vector<ValueSeries::Stretch> series;  // for each series
  };

  // With `key_columns`, it also finds the kind of each of those columns, and counts the rows.
  explicit GroupFigures(std::span<const Aggregation> functions,
                        const std::optional<Slots>& key_columns = {});

  bool empty() const { return accumulators_.size() == 0 && walks_.empty(); }
  bool has_series() const { return !series_.empty(); }

  // Takes memory out of the workspace. Records go to the collector's sorter, which must be started
  // before add() is called.
  void start(Workspace& space, Collector& collector);
  // `groups` is indexed by Row.
  void add(size_t worker, Batch& batch, std::span<const HashedKey> groups);
  void end_rows(size_t worker);
  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override;

  // Whether it is a record of figures. `partition` is the start of its key.
  bool owns(SortRecord record, std::string_view partition) const {
    const std::string_view rest = record.key().substr(partition.size());
    return rest.empty() || (has_series() && rest.front() != ValueSeries::after_all_tags);
  }
  // Makes the state that of a new group.
  void clear(State& state) const;
  // Takes in the group's next record of figures.
  void absorb(SortRecord record, std::string_view partition, State& state) const;
  // These two take in several records, and leave little of the work to the second.
  Stretch summarize(std::span<const SortEntry> entries, std::string_view partition) const;
  void absorb(const Stretch& stretch, State& state) const;

  // Gives a field for each of result_slots(), once all of a group's figures are in. Their text
  // lives in `arena`.
  void results(const State& state, std::span<Field> out, Arena& arena) const;
  // The kinds of the key columns come first, and have no_slot.
  const Slots& result_slots() const { return result_slots_; }
  // It is known only with `key_columns`.
  uint64_t row_count(const State& state) const;

 private:
  // A function that walks a series.
  struct Walk {
    Aggregation function;
    size_t series;
    std::optional<size_t> count;  // which of State::counts tells a quantile how many values come
  };

  size_t add_count(std::unique_ptr<Accumulator> count);
  void add_accumulator(std::unique_ptr<Accumulator> accumulator, Slot result);
  void add_walk(const Aggregation& function);
  Rows rows_for_tables(Batch& batch) const;
  uint64_t rows_past_tables(const State& state) const;
  void absorb_accumulators(std::string_view value, State& state) const;
  static uint64_t value_count(const Walk& walk, const State& state) {
    return walk.count ? state.counts[*walk.count] : 0;
  }

  Slots key_columns_;
  Accumulators accumulators_;  // the counts, and then those that give results
  size_t count_total_ = 0;
  Bytes states_of_no_rows_;
  // Set if rows may pass the tables by: the count of the first series' values that did not.
  std::optional<size_t> values_in_tables_;
  std::vector<ValueSeries> series_;
  std::vector<Walk> walks_;
  Slots result_slots_;
  Collector* collector_ = nullptr;
  std::optional<GroupTables> tables_;
};

}  // namespace mrclean
