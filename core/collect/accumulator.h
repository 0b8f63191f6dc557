#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/data/batch.h"
#include "core/sort/record.h"

namespace mrclean {

// From row_number on, a function runs along the rows of a window, and has no accumulator.
enum class Aggregate : uint8_t {
  count_rows,
  count,
  sum,
  min,
  max,
  mean,
  first,
  last,
  row_number,
  previous,
  fill_down,
  running_sum
};

// One output column of --agg. An earlier step has rejected the rows whose input is not of `kind`.
struct Aggregation {
  std::string name;
  Aggregate function = Aggregate::count_rows;
  Slot input = no_slot;                // none for count_rows
  ValueType kind = ValueType::number;  // of the result. Text is ordered as a sort does.
  Slot result = no_slot;

  bool is_running() const { return function >= Aggregate::row_number; }
};

// Works on one part of each group's state. A result does not depend on the order in which rows are
// added or states merged. All workers call one accumulator at once.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // The bytes of the state of no rows. They are aligned to 8.
  virtual std::string empty_state() const = 0;
  // Adds each of these live rows to the state at states[row] + offset. Text that it keeps goes in
  // `texts`.
  virtual void add(Batch& batch, Rows rows, char* const* states, size_t offset,
                   Arena& texts) const = 0;
  virtual void save(const char* state, Bytes& out) const = 0;
  // Merges what save() wrote, which must outlive the state, and moves `saved` past it.
  virtual void merge(char* state, const char*& saved) const = 0;
  // Its text lives in `arena`, or as long as the state's.
  virtual Field result(const char* state, Arena& arena) const = 0;
};

std::unique_ptr<Accumulator> make_accumulator(const Aggregation& spec);

// For a key column, whose rows agree in text: its result has the kind that is true of them all.
std::unique_ptr<Accumulator> make_kind_accumulator(Slot key);

// Several accumulators, whose states lie one after another.
class Accumulators {
 public:
  void push_back(std::unique_ptr<Accumulator> accumulator) {
    const std::string state = accumulator->empty_state();
    all_.emplace_back(std::move(accumulator), empty_.size());
    empty_ += state + std::string(-state.size() % 8, '\0');
  }

  const std::string& empty_state() const { return empty_; }
  void add(Batch& batch, Rows rows, char* const* states, Arena& texts) const {
    for (const auto& [each, offset] : all_) each->add(batch, rows, states, offset, texts);
  }
  void save(const char* state, Bytes& out) const {
    for (const auto& [each, offset] : all_) each->save(state + offset, out);
  }
  // Makes `state` the merger of the values of these records.
  void load(std::span<const SortEntry> entries, std::string& state) const {
    state = empty_;
    for (const SortEntry& entry : entries) {
      const char* saved = entry.record.value().data();
      for (const auto& [each, offset] : all_) each->merge(&state[offset], saved);
    }
  }
  // As a Reducer does, for records whose values are saved states wherever they share a key.
  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const {
    size_t kept = 0;
    std::string state;
    Bytes saved;
    for_each_key(sorted, [&](std::span<SortEntry> same) {
      SortRecord record = same.front().record;
      if (same.size() > 1) {
        load(same, state);
        saved.clear();
        save(state.data(), saved);
        char* start = arena.room(SortRecord::header_size + record.key().size() + saved.size());
        record =
            SortRecord(arena.keep(SortRecord::write(start, record.key(), saved.view())).data());
      }
      sorted[kept++].record = record;
    });
    return kept;
  }

  Field result(size_t index, const char* state, Arena& arena) const {
    return all_[index].first->result(state + all_[index].second, arena);
  }

 private:
  std::vector<std::pair<std::unique_ptr<Accumulator>, size_t>> all_;
  std::string empty_;
};

}  // namespace mrclean
