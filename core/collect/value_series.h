#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/collect/aggregate.h"
#include "core/data/key_table.h"
#include "core/sort/sorter.h"

namespace mrclean {

// The values of one column within each group, for the functions that need them all. They go through
// the sorter, so a group may have any number, and come back in an order in which a walk with a
// small state gives the result. Equal values share a record.
//
//   numbers    | partition | tag | the number's sort key |  count | the number |
//   texts      | partition | tag | the text |               count | its first row's rank, its kind
//   | sequence   | partition | tag | the row's rank |         count | the text |
class ValueSeries {
 public:
  enum class Kind : uint8_t { numbers, texts, sequence };

  // Follows the partition in a key, and is above the tag of any series.
  static constexpr char after_all_tags = '\xFF';
  static constexpr size_t tag_size = 2;

  // What one function knows of the values so far.
  struct State {
    uint64_t seen = 0;       // values; for count_distinct and join, records
    uint64_t low_index = 0;  // of a quantile: where it lies among the values
    Decimal share_of_high;
    Decimal low;
    Decimal high;
    uint64_t best_count = 0;  // of the mode
    Bytes best_rank;
    Bytes text;  // of the mode, or all that is joined

    void clear() {
      seen = 0;
      best_count = 0;
      text.clear();
    }
  };

  ValueSeries(size_t index, const Aggregation& first_user);
  static Kind kind_for(const AggregateFunction& function);
  // Says that another function walks it, if it can.
  bool share_with(const Aggregation& user);

  void add(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;

  // `rest` is a record's key after its partition.
  static size_t index_in(std::string_view rest);
  // Of records with one key. The new record lives in `arena`.
  static SortRecord merge(std::span<const SortEntry> same, Arena& arena);

  // Takes in the next record. `value_count` is that of the whole group, which a quantile needs.
  static void advance(const Aggregation& function, std::string_view rest, std::string_view value,
                      uint64_t value_count, State& state);
  // The text lives in `arena`.
  static Field result(const Aggregation& function, const State& state, Arena& arena);

 private:
  void add_numbers(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  void add_texts(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  void add_sequence(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  char* write_start(char* out, const HashedKey& group) const;

  uint16_t tag_;  // as it is stored
  Kind kind_;
  Slot input_;
  bool needs_ranks_ = false;
  std::vector<SortKey> order_;
};

}  // namespace mrclean
