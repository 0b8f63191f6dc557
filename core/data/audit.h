#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/data/batch.h"

namespace mrclean {

// A column, or a part of an expression, that the job reads as numbers or as times. How its values
// fit the two ways of reading them is counted for each input.
struct Reading {
  enum class Count : uint32_t { values, readable, only_this, day_first, only_day_first, end };
  // For each of these cases, the first value is kept too, for a message to show.
  enum class Case : Event { only_other, both, open_century, open_order, rejected, end };

  std::string name;
  ValueType kind;  // number or time
  Counter first_counter;
  Event first_event;
  bool is_only_key = false;  // so its values need not be of the kind

  Counter counter(Count count) const { return first_counter + static_cast<uint32_t>(count); }
  Event event(Case which) const { return first_event + static_cast<Event>(which); }
  // Adds `fits` to the batch's tally. `fields` are the ones that were read.
  void count(const Fits& fits, const Field* fields, Slot blamed, Batch& batch) const;
};

// A column by which rows are matched. Odd white space in its values would keep them apart.
struct SpacedKey {
  std::string name;
  Counter seen;  // counts the values; seen + 1 counts those with odd spaces
};

// A column of two-letter codes, among which NA may be Namibia, and a step that takes NA for null.
struct CodeColumn {
  std::string name;
  Event taken_for_null;

  // Counts each NA among the `rows` of the fields.
  void count(const Field* fields, Rows rows, Batch& batch) const;
};

// A nested name that no row may turn out to have.
struct NestedName {
  Counter seen;  // counts the rows; seen + 1 counts those that have the name
  std::string complaint;
};

struct Rule {
  std::string name;
  Event broken;
};

// The rows that have no match in the table of a join.
struct Unmatched {
  std::string table;
  Event rows;
  bool are_wanted;  // so they are worth a note only if the first nearly has a match
  // Takes the key of such a row, and returns one of the table's that differs only in its spelling.
  std::function<std::optional<std::string>(std::string_view)> near_match;
};

// What a job counts besides its rows, to be judged when the counts are in.
struct Audit {
  std::deque<Reading> readings;
  std::vector<Rule> rules;
  std::vector<Unmatched> joins;
  std::vector<SpacedKey> keys;
  std::vector<NestedName> nested_names;
  std::vector<CodeColumn> codes;
  Event next_event = events::first_free;
  Counter next_counter{};

  // Each returns the first of `count` new numbers.
  Event add_events(Event count) { return std::exchange(next_event, next_event + count); }
  Counter add_counters(uint32_t count) { return std::exchange(next_counter, next_counter + count); }
  Reading& add_reading(std::string name, ValueType kind) {
    return readings.emplace_back(std::move(name), kind,
                                 add_counters(static_cast<uint32_t>(Reading::Count::end)),
                                 add_events(static_cast<Event>(Reading::Case::end)));
  }
  // A step that fills or drops a column's nulls calls this. It returns nothing unless the column
  // holds codes among which NA is taken for null.
  std::optional<CodeColumn> audit_codes(const std::string& name, const Type& type);
};

}  // namespace mrclean
