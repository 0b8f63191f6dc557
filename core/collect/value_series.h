#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/collect/aggregate.h"
#include "core/data/key_table.h"
#include "core/sort/sorter.h"

namespace mrclean {

// The values of one column within each group, for the functions that need them all. They go through
// the sorter, so a group may have any number, and come back in an order in which a walk with a
// small state gives the result. Equal values share a record. The tag is the series' index.
//
//              key                                      value
//   numbers    | partition | tag | number's sort key |  | count |
//   texts      | partition | tag | the text |           | count | first row's rank | its kind |
//   sequence   | partition | tag | the row's rank |     | count | the text |
//
// Texts have a rank and a kind only for the sake of mode().
class ValueSeries {
 public:
  enum class Kind : uint8_t { numbers, texts, sequence };

  // Follows the partition in a key, and is above the tag of any series.
  static constexpr char after_all_tags = '\xFF';

  // The parts of a record, which it views.
  struct Item {
    size_t series = 0;
    std::string_view key;  // after the tag
    uint64_t count = 0;
    std::string_view detail;  // the value after the count
  };

  // Some neighbouring records of one group and one series, summed up.
  struct Stretch {
    std::span<const SortEntry> entries;
    size_t partition_size;
    uint64_t value_count = 0;
    Item commonest{};  // known only in a series that mode() walks
  };

  // What one function knows of the values so far.
  struct State {
    uint64_t seen = 0;  // values for a quantile; records for count_distinct() and join()

    // A quantile lies between the value at `low_index` and the one after it.
    uint64_t low_index = 0;
    Decimal share_of_high;
    Decimal low;
    Decimal high;

    uint64_t mode_count = 0;
    Bytes mode_detail;
    Bytes text;  // of the mode, or all that is joined

    void clear() {
      seen = 0;
      mode_count = 0;
      text.clear();
    }
  };

  ValueSeries(size_t index, const Aggregation& first_user);
  Kind kind() const { return kind_; }
  // Has another function walk it too, if that one needs the same series.
  bool share_with(const Aggregation& user);

  // `groups` is indexed by Row.
  void add(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  // Says for each live row whether add() takes a value from it. It is not for a series of numbers.
  // The result is indexed by Row, and lives in the batch's arena.
  std::span<bool> find_values(Batch& batch) const;
  // Counts the rows that add() takes a value from.
  std::unique_ptr<Accumulator> make_count() const;

  static Item read(SortRecord record, size_t partition_size) {
    const std::string_view rest = record.key().substr(partition_size);
    const char* next = record.value().data();
    const uint64_t count = read_varint(next);
    return {__builtin_bswap16(load<Tag>(rest.data())), rest.substr(sizeof(Tag)), count,
            std::string_view(next, record.value().end())};
  }
  // Makes one record of several that have one key. It lives in `arena`.
  static SortRecord merge(std::span<const SortEntry> same, Arena& arena);
  Stretch summarize(std::span<const SortEntry> entries, size_t partition_size) const;

  // These two take in the next records. A quantile needs `group_size`, the count of all its values.
  static void advance(const Aggregation& function, const Item& item, uint64_t group_size,
                      State& state);
  static void skip(const Aggregation& function, const Stretch& stretch, uint64_t group_size,
                   State& state);
  // The text lives in `arena`.
  static Field result(const Aggregation& function, const State& state, Arena& arena);

 private:
  using Tag = uint16_t;

  void add_numbers(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  void add_texts(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  void add_sequence(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const;
  char* write_start(char* out, const HashedKey& group) const;

  Tag tag_;  // big-endian, so that it compares as bytes
  Kind kind_;
  Slot input_;
  bool needs_ranks_ = false;
  std::vector<SortKey> order_;
};

}  // namespace mrclean
