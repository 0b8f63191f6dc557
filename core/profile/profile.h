#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile/extremes.h"
#include "core/profile/format_counts.h"
#include "core/profile/histogram.h"

// What one pass over a table finds out about it.
namespace mrclean {

inline constexpr size_t commonest_count = 10;

// The start of a value, with an ellipsis if there is more.
std::string shown_text(std::string_view kept);

enum class ColumnType : uint8_t { number, time, text };

inline std::string_view name_of(ColumnType type) {
  return std::array{"number", "time", "text"}[static_cast<size_t>(type)];
}

struct ColumnProfile {
  struct Common {
    std::string value;
    uint64_t count;
  };

  const Cases& operator[](Trait trait) const { return formats[trait]; }
  // The values that are neither null nor a word that stands for null.
  uint64_t real_values() const {
    return values - formats.any_of({Trait::placeholder, Trait::spaced_null}).count;
  }
  // Whether each of the values was checked against all the others.
  bool has_exact_repeats() const { return !estimated || key_values == values; }
  // The different texts among the values: exactly where that is known, and otherwise the estimate.
  uint64_t count_different() const {
    return key_values == values ? values - repeats.count : distinct;
  }

  std::string name;
  bool is_nested = false;
  ColumnType type = ColumnType::text;
  uint64_t values = 0;  // the fields that are not null
  FormatCounts formats;
  Cases misfits;              // the values that do not read as the type
  Cases strays;               // the misfits that are not just another spelling of the type
  bool is_day_first = false;  // how the least, the greatest and the histogram take the dates

  bool estimated = false;  // whether `distinct` and `commonest` are estimates
  uint64_t distinct = 0;
  std::vector<Common> commonest;
  std::vector<Cases> vocabulary;  // each short value, the commonest first; empty if `estimated`
  uint64_t key_values = 0;        // the values that could be a key's
  Cases repeats;                  // the key values that repeat an earlier one

  // These describe the values that fit the type, and are empty if none does.
  std::string least;
  std::string greatest;
  Histogram histogram;  // of numbers, of times in Unix seconds, or of lengths in characters
  Extremes highs;
  Extremes lows;  // negated
};

// The keys of JSON that the first rows lack, and that therefore have no column.
struct LateKeys {
  static constexpr size_t most_names = 1000;

  void merge(const LateKeys& other) {
    rows += other.rows;
    top_level.merge(other.top_level);
    nested.merge(other.nested);
  }

  Cases rows;
  CasesByKind top_level{most_names};
  CasesByKind nested{most_names};  // by their paths, such as user.phone
};

struct Profile {
  uint64_t rows = 0;
  std::vector<ColumnProfile> columns;
  LateKeys late_keys;
  Cases duplicates;
};

}  // namespace mrclean
