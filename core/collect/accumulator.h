#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/varint.h"
#include "core/collect/aggregate.h"
#include "core/sort/record.h"

namespace mrclean {

// Works on one part of each group's state. A result does not depend on the order in which rows are
// added or states merged. All workers call one accumulator at once.
class Accumulator {
 public:
  // A state must be saved before it has been given more rows than this.
  static constexpr uint64_t most_added = UINT32_MAX;

  virtual ~Accumulator() = default;

  // Returns the bytes of the state of no rows. In a table, a state of 4 bytes is aligned to 4 and
  // any other to 8.
  virtual std::string empty_state() const = 0;
  // Adds each of these live rows to the state at states[row] + offset. What does not fit there goes
  // in `arena`.
  virtual void add(Batch& batch, Rows rows, char* const* states, size_t offset,
                   Arena& arena) const = 0;
  virtual void save(const char* state, Bytes& out) const = 0;

  // These two read what was saved, and move each pointer past it.
  virtual void merge(std::span<const char*> saved, Bytes& out) const = 0;
  // The text lives in `arena`, or in what was saved.
  virtual void results(std::span<const char*> saved, Field* out, Arena& arena) const = 0;
};

std::unique_ptr<Accumulator> make_count(const Aggregation& spec);
std::unique_ptr<Accumulator> make_sum(const Aggregation& spec);
std::unique_ptr<Accumulator> make_mean(const Aggregation& spec);
std::unique_ptr<Accumulator> make_stddev(const Aggregation& spec);
std::unique_ptr<Accumulator> make_min(const Aggregation& spec);
std::unique_ptr<Accumulator> make_max(const Aggregation& spec);
std::unique_ptr<Accumulator> make_first(const Aggregation& spec);
std::unique_ptr<Accumulator> make_last(const Aggregation& spec);

// These count the fields of a column that are not null, that are not empty, and that are numbers.
std::unique_ptr<Accumulator> make_non_null_count(Slot input);
std::unique_ptr<Accumulator> make_non_empty_count(Slot input);
std::unique_ptr<Accumulator> make_number_count(Slot input);
// Reads what any count has saved, and moves `saved` past it.
inline uint64_t read_saved_count(const char*& saved) { return read_varint(saved); }

// A group's rows agree in the text of a key column, but perhaps not in its kind. The result is an
// empty field of the kind that is true of them all.
std::unique_ptr<Accumulator> make_kind_accumulator(Slot key);

// Several accumulators, whose states lie one after another.
class Accumulators {
 public:
  // Makes one record of several that have the same key, and whose values are saved states.
  class Merger {
   public:
    explicit Merger(const Accumulators& accumulators) : accumulators_(accumulators) {}
    SortRecord merge(std::span<const SortEntry> same, Arena& arena);

   private:
    const Accumulators& accumulators_;
    std::vector<const char*> saved_;
    Bytes merged_;
  };

  void push_back(std::unique_ptr<Accumulator> accumulator);
  size_t size() const { return members_.size(); }
  const Accumulator& operator[](size_t index) const { return *members_[index].accumulator; }

  const std::string& empty_state() const { return empty_; }
  void add(Batch& batch, Rows rows, char* const* states, Arena& arena) const {
    for (const auto& [each, offset] : members_) each->add(batch, rows, states, offset, arena);
  }
  void save(const char* state, Bytes& out) const {
    for (const auto& [each, offset] : members_) each->save(state + offset, out);
  }
  // Does the work of a Reducer, for records whose values are saved states.
  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const;

 private:
  struct Member {
    std::unique_ptr<Accumulator> accumulator;
    size_t offset;  // of its state
  };

  std::vector<Member> members_;
  std::string empty_;
};

}  // namespace mrclean
