#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile/cases.h"
#include "core/profile/schema_types.h"
#include "core/profile/spelling.h"

namespace mrclean {

// The bytes that are kept of a value. One that fills them is taken to be cut.
inline constexpr size_t kept_size = Cases::longest_sample + 1;

// What a field looks like.
enum class Trait : uint8_t {
  // Each field has exactly one of these.
  null,
  number,
  own_mark,     // a number that only the decimal mark in force explains
  either_mark,  // a number such as 1,234, which reads with either mark
  other_mark,   // a number only if the other decimal mark were in force
  time,
  month_first,  // a time that fits only with the month first
  either_first,
  day_first,
  spaced_null,  // a null with white space around it
  placeholder,  // a word such as ? or unknown
  container,    // an object or array of JSON
  mojibake,
  text,

  // A field may have any of these besides.
  spelled_na,  // a null that is written NA
  spaced,
  oddly_spaced,      // has a line break around it
  serial_day,        // a number that a spreadsheet may have made of a date
  invisible_around,  // has invisible characters, which trimming would all remove
  invisible,
};
inline constexpr size_t exclusive_trait_count = static_cast<size_t>(Trait::text) + 1;
inline constexpr size_t trait_count = static_cast<size_t>(Trait::invisible) + 1;

// The numbers that count as Trait::serial_day are the days of 1927 to 2091.
inline constexpr double least_serial_day = 10'000;
inline constexpr double serial_day_limit = 70'000;

// How many of a column's values are written in each way.
struct FormatCounts {
  static constexpr size_t most_placeholders = 64;
  static constexpr size_t most_texts = 32;
  static constexpr size_t most_shapes = 200;
  static constexpr size_t most_units = 40;
  static constexpr size_t most_null_words = 64;
  // In a key of `units`, this stands where the number was.
  static constexpr char number_in_unit = '\0';

  Cases& operator[](Trait trait) { return traits[static_cast<size_t>(trait)]; }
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
  uint64_t count_not_null() const;
  // The texts, or their shapes where the texts were too many to keep. Each kind has a sample.
  const CasesByKind& sampled_texts() const { return texts.are_too_many() ? shapes : texts; }

  // Cuts `prefix` down to what it shares with the text.
  void note_prefix(std::string_view text);
  void merge(const FormatCounts& other);
  bool operator==(const FormatCounts&) const = default;

  std::array<Cases, trait_count> traits;

  // Numbers.
  std::vector<Cases> digits;  // those that are only digits, by their length
  bool has_fractions = false;
  bool is_read_with_comma = false;  // by an option, or by the guess from an input's first rows

  // Times.
  std::vector<Cases> time_styles;  // by TimeStyle::index; empty with no time
  bool has_seconds = false;        // or anything else after the minutes
  bool has_short_years = false;
  bool is_read_day_first = false;  // by the guess from an input's first rows

  // Texts.
  std::optional<std::string> prefix;  // the start that they all share
  CasesByKind placeholders{most_placeholders};
  CasesByKind texts{most_texts};
  CasesByKind shapes{most_shapes};
  CasesByKind units{most_units};          // texts with one number, by what stands around it
  std::array<uint64_t, 4> amount_fits{};  // those numbers by their Fit, unless units are too many

  // These are noted only for a Table Schema.
  SchemaTypes schema_types;
  CasesByKind null_words{most_null_words};
};

}  // namespace mrclean
