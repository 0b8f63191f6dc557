#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.h"
#include "core/data/reason.h"

namespace mrclean {

// How often something happened, and the first time that it did.
struct Occurrence {
  uint64_t count = 0;
  size_t input = 0;
  uint64_t line = 0;  // from 0
  Slot blamed = no_slot;
  std::string sample;  // the start of the blamed field, else of the record

  void note(uint64_t at_line, std::string_view text = {}, Slot slot = no_slot) {
    if (count++ == 0 || at_line < line) set_first(at_line, text, slot);
  }
  void set_first(uint64_t at_line, std::string_view text, Slot slot);
};

// Things that the summary or a final check wants to know, though they cost no row.
enum class Sign : uint8_t { spans_lines, day_first, month_first, either_first };
inline constexpr size_t sign_count = 4;

// A dropped or rejected record, for --rejects.
struct Discard {
  uint64_t line;  // from 0
  Verdict verdict;
  std::string_view raw;
};

// The counts of a chunk, of an input or of the job. Each has one owner, so none is atomic.
struct Tally {
  uint64_t lines = 0;
  uint64_t read = 0;
  uint64_t rows_out = 0;
  uint64_t rows_of_nothing = 0;  // output rows that stand for no record: the total of no rows
  uint64_t merged = 0;
  uint64_t cut_by_top = 0;  // dropped as `filter`, with no line to name
  std::array<Occurrence, reason_count> reasons;
  std::array<Occurrence, sign_count> signs;
  // What a collector wants true line numbers for, by numbers of its own.
  std::map<size_t, Occurrence> firsts;
  // Of JSON input: the wanted keys that some object had, and the first names among all keys.
  bool saw_object = false;
  std::set<std::string, std::less<>> keys_found;
  std::set<std::string, std::less<>> keys_seen;

  Occurrence& operator[](Reason reason) { return reasons[static_cast<size_t>(reason)]; }
  const Occurrence& operator[](Reason reason) const { return reasons[static_cast<size_t>(reason)]; }
  Occurrence& operator[](Sign sign) { return signs[static_cast<size_t>(sign)]; }
  const Occurrence& operator[](Sign sign) const { return signs[static_cast<size_t>(sign)]; }

  uint64_t count(Reason reason) const;
  uint64_t written() const { return rows_out - rows_of_nothing; }
  uint64_t dropped() const;
  uint64_t rejected() const;

  // Keeps the first day-first date.
  void note_date(DateOrder order, uint64_t line, std::string_view text, Slot slot) {
    if (order == DateOrder::day_first_only) return (*this)[Sign::day_first].note(line, text, slot);
    count_date(order);
  }
  // For any other date. No branch on the order, which is unpredictable.
  void count_date(DateOrder order) {
    (*this)[Sign::month_first].count += order == DateOrder::month_first_only;
    (*this)[Sign::either_first].count += order == DateOrder::either;
  }
  void see_key(std::string_view key);
  // Adds the counts of the text that follows in the same input.
  void append(const Tally& later);
  // Adds the counts of a whole input. Inputs are added in order.
  void add_input(const Tally& whole, size_t input);
};

}  // namespace mrclean
