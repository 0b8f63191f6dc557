#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/data/slot.h"

namespace mrclean {

// Why a record does not reach the output. Up to `filter` it is dropped; after that, rejected.
enum class Reason : uint8_t {
  none,
  blank,
  header,
  title,
  comment,
  footer,
  leading_space,
  null,
  quality,
  unmatched,
  matched,
  filter,
  field_count,
  bad_quote,
  bad_encoding,
  bad_json,
  bad_layout,
  bad_time,
  bad_number,
  out_of_range,
  check,
  no_match,
};

inline constexpr auto reason_names = std::to_array<std::string_view>(
    {"",         "blank",         "header",      "title",      "comment",
     "footer",   "leading-space", "null",        "quality",    "unmatched",
     "matched",  "filter",        "field-count", "bad-quote",  "bad-encoding",
     "bad-json", "bad-layout",    "bad-time",    "bad-number", "out-of-range",
     "check",    "no-match"});
inline constexpr size_t reason_count = reason_names.size();
static_assert(reason_count == static_cast<size_t>(Reason::no_match) + 1);

inline std::string_view name_of(Reason reason) { return reason_names[static_cast<size_t>(reason)]; }
inline bool is_rejection(Reason reason) { return reason > Reason::filter; }
inline std::string_view kind_of(Reason reason) {
  return is_rejection(reason) ? "rejected" : "dropped";
}

inline Reason reason_for(NumberStatus fault) {
  return fault == NumberStatus::malformed ? Reason::bad_number : Reason::out_of_range;
}

// What a step decides about one row. The default keeps it.
struct Verdict {
  Reason reason = Reason::none;
  Slot blamed = no_slot;
};

}  // namespace mrclean
