#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/origin.h"
#include "core/data/reason.h"

namespace mrclean {

// How often something happened, and the first line at which it did. Rows need not come in order.
struct Occurrence {
  uint64_t count = 0;
  std::optional<Origin> first;  // none if it was only counted
  Slot blamed = no_slot;
  std::string sample;  // the start of the blamed field, else of the record

  void note(Origin origin, std::string_view text = {}, Slot slot = no_slot) {
    ++count;
    if (!first || origin < *first) set_first(origin, text, slot);
  }
  void set_first(Origin origin, std::string_view text, Slot slot);
  void append(const Occurrence& later, uint64_t first_line = 0);
};

// The number of an Occurrence that costs no row. Those that every job has are listed here, and a
// step can get more from Audit::add_events() while the job is planned.
using Event = uint32_t;
namespace events {
enum : Event {
  spans_lines,
  keyless_rows,
  unmatched,
  repeated_hour,
  escaped_quote,
  leading_total,
  first_free
};
}

// The number of a bare count. Where no first line is wanted, that takes far less room than an
// Event.
enum class Counter : uint32_t {};
inline Counter operator+(Counter first, uint32_t offset) {
  return Counter{static_cast<uint32_t>(first) + offset};
}

// The counts of a chunk, of an input or of the job. Each has one owner, so none is atomic.
struct Tally {
  uint64_t lines = 0;
  uint64_t read = 0;
  uint64_t rows_added = 0;
  uint64_t rows_out = 0;
  uint64_t empty_totals = 0;  // rows that stand for no record
  uint64_t merged = 0;
  std::array<Occurrence, reason_count> reasons;
  std::map<Event, Occurrence> events;
  std::vector<uint64_t> counters;  // up to the last that was used
  // A table's last row but for footnotes, with its label if it is a total. The count is of the
  // records from there to the end.
  Occurrence last_row;
  std::map<uint32_t, uint64_t> later_rejections;  // past the first stage, by input

  Occurrence& operator[](Reason reason) { return reasons[static_cast<size_t>(reason)]; }
  const Occurrence& operator[](Reason reason) const { return reasons[static_cast<size_t>(reason)]; }
  const Occurrence& event(Event event) const;

  void add(Counter counter, uint64_t count);
  uint64_t count(Counter counter) const;
  uint64_t count(Reason reason) const { return (*this)[reason].count; }
  // A total of no records is a row of the output, but counts as added and not as written.
  uint64_t written() const { return rows_out - std::min(rows_out, empty_totals); }
  uint64_t added() const { return rows_added + empty_totals - std::min(rows_out, empty_totals); }
  uint64_t dropped() const;
  uint64_t rejected() const;
  Reason commonest_rejection() const;

  // Adds the counts of what follows. Its lines count from `first_line`.
  void append(const Tally& later, uint64_t first_line = 0);
};

}  // namespace mrclean
