#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/profile/extremes.h"
#include "core/profile/histogram.h"
#include "core/profile/schema_types.h"
#include "core/profile/spelling.h"
#include "core/value/number_text.h"

namespace mrclean {

// What one pass finds out about a table.

inline constexpr size_t commonest_count = 10;
// The bytes that are kept of a value. One that fills them is taken to be cut.
inline constexpr size_t kept_size = 201;
// The start of a value, with an ellipsis if there is more.
std::string shown_text(std::string_view kept);

// Unix seconds, and the offset of the clock that showed them.
using Instant = std::pair<int64_t, int32_t>;

enum class ColumnType : uint8_t { number, time, text };

inline std::string_view name_of(ColumnType type) {
  return std::array{"number", "time", "text"}[static_cast<size_t>(type)];
}

// What a field looks like. Each has exactly one of these before `spaced`, and perhaps later ones.
enum class Trait : uint8_t {
  null,
  number,
  own_mark,     // a number that only the decimal mark in force explains
  either_mark,  // 1,234
  other_mark,
  time,
  month_first,  // a time that fits only with the month first
  either_first,
  day_first,
  spaced_null,
  placeholder,
  container,  // of JSON
  mojibake,
  text,
  spaced,
  oddly_spaced,      // has a line break around it
  serial_day,        // a number that a spreadsheet may have made of a date
  invisible_around,  // has invisible characters, which trimming would all remove
  invisible,
};
inline constexpr size_t trait_count = static_cast<size_t>(Trait::invisible) + 1;

// The numbers that count as Trait::serial_day: those of 1927 to 2091.
inline constexpr double least_serial_day = 10'000;
inline constexpr double serial_day_limit = 70'000;

// How a column's values are written.
struct Looks {
  const Cases& operator[](Trait trait) const { return traits[static_cast<size_t>(trait)]; }
  Cases any_of(std::initializer_list<Trait> wanted) const;
  Cases numbers() const {
    return any_of({Trait::number, Trait::own_mark, Trait::either_mark, Trait::other_mark});
  }
  Cases times() const {
    return any_of({Trait::time, Trait::month_first, Trait::either_first, Trait::day_first});
  }
  Cases times_with(TimeStyle::Date date) const;
  Cases times_with(TimeStyle::Clock clock) const;
  Cases times_with(TimeStyle::Date date, TimeStyle::Clock clock) const;
  // The values that are neither null nor a word for that.
  uint64_t count_meant(uint64_t values) const {
    return values - any_of({Trait::placeholder, Trait::spaced_null}).count;
  }
  // The texts, or their shapes where the texts were too many to keep. Each kind has a sample.
  const Kinds& sampled_texts() const { return texts.are_too_many() ? shapes : texts; }
  void note_prefix(std::string_view text);
  void merge(const Looks& other);

  std::array<Cases, trait_count> traits;
  std::vector<Cases> digits;       // the numbers that are only digits, by how many
  std::vector<Cases> time_styles;  // by TimeStyle::index
  bool has_seconds = false;        // or anything else after the minutes
  bool has_short_years = false;
  bool is_read_with_comma = false;    // by an option, or by the guess from an input's first rows
  bool is_read_day_first = false;     // by that guess
  std::optional<std::string> prefix;  // that all text shares
  Kinds placeholders{64};
  Kinds texts{32};
  Kinds shapes{200};  // of text
  Kinds units{40};    // of text with one number: what is before it, a NUL, and what is after
  std::array<uint64_t, 4> amount_fits{};  // of those numbers, by their Fit to a decimal point

  // These are noted only for a Table Schema.
  SchemaTypes schema_types;
  Kinds null_words{64};
};

struct ColumnProfile {
  struct Common {
    std::string value;
    uint64_t count;
  };

  const Cases& operator[](Trait trait) const { return looks[trait]; }

  std::string name;
  bool is_nested = false;
  ColumnType type = ColumnType::text;
  uint64_t values = 0;  // that are not null
  Looks looks;
  Cases misfits;
  Cases strays;               // the misfits that are not just another spelling of the type
  bool is_day_first = false;  // as the least, the greatest and the histogram then take it to be
  bool has_fractions = false;

  bool estimated = false;  // of the next two
  uint64_t distinct = 0;
  std::vector<Common> commonest;
  std::vector<Cases> vocabulary;  // each short value, unless the counts are estimates
  uint64_t key_values = 0;        // that could be a key's
  Cases repeats;                  // of those

  // Of the values that fit the type; empty if none does.
  std::string least;
  std::string greatest;
  Histogram histogram;  // of numbers, of times in Unix seconds, or of lengths in characters
  Extremes highs;
  Extremes lows;
};

struct Profile {
  uint64_t rows = 0;
  std::vector<ColumnProfile> columns;
  Cases late_keys;  // rows of JSON with keys that are no column
  Cases duplicates;
};

}  // namespace mrclean
