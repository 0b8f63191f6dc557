#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/tally.h"
#include "core/profile/histogram.h"

// What one pass finds out about a table.
namespace mrclean {

inline constexpr size_t commonest_count = 10;
// The bytes that are kept of a value. One that fills them is shown as cut.
inline constexpr size_t kept_size = 101;
std::string shown_text(std::string_view kept);

enum class ColumnType : uint8_t { number, time, text };

inline std::string_view name_of(ColumnType type) {
  return std::array{"number", "time", "text"}[static_cast<size_t>(type)];
}

// What a field looks like. Each has exactly one of these before `spaced`, and perhaps that too.
enum class Trait : uint8_t {
  null,
  number,
  other_point,  // a number, but for its decimal point
  grouped,      // 1,234, in which the comma may part thousands
  time,
  month_first,  // a time that fits only with the month first
  either_first,
  day_first,
  spaced_null,
  text,
  spaced,
};
inline constexpr size_t trait_count = static_cast<size_t>(Trait::spaced) + 1;

struct ColumnProfile {
  struct Common {
    std::string value;
    uint64_t count;
  };

  const Occurrence& operator[](Trait trait) const { return traits[static_cast<size_t>(trait)]; }
  // Their counts and that of `any` together, and the first of them all.
  Occurrence any_of(std::initializer_list<Trait> wanted, Occurrence any = {}) const;

  std::string name;
  ColumnType type = ColumnType::text;
  uint64_t values = 0;  // that are not null
  std::array<Occurrence, trait_count> traits;
  Occurrence misfits;
  Occurrence strays;          // the misfits that are not just another spelling of the type
  bool is_day_first = false;  // as the least, the greatest and the histogram then take it to be

  bool estimated = false;  // of the next two
  uint64_t distinct = 0;
  std::vector<Common> commonest;

  // Of the values that fit the type; empty if none does.
  std::string least;
  std::string greatest;
  Histogram histogram;  // of numbers, of times in Unix seconds, or of lengths in characters
};

struct Profile {
  uint64_t rows = 0;
  std::vector<ColumnProfile> columns;
  Occurrence late_keys;  // rows of JSON with keys that are no column
};

}  // namespace mrclean
