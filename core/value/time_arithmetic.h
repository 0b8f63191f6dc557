#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/value/time.h"

namespace mrclean {

// A unit is a fixed number of seconds, or else of the calendar's months.
struct TimeUnit {
  std::string_view name;
  int64_t seconds = 0;
  int64_t months = 0;
};

inline constexpr auto time_units = std::to_array<TimeUnit>({{"second", 1},
                                                            {"minute", 60},
                                                            {"hour", 3600},
                                                            {"day", 86'400},
                                                            {"week", 604'800},
                                                            {"month", 0, 1},
                                                            {"year", 0, 12}});

// Moves the time and keeps its offset. A day that the month lacks becomes the month's last. False
// if the result is not within the years, or if a count of months or years is not whole.
bool add_units(const Decimal& count, const TimeUnit& unit, CivilTime& time);

// The most units that add_units can move `from` by without passing `to`; negative if that is the
// earlier. The two are compared as by <=>.
int64_t whole_units_between(const CivilTime& from, const CivilTime& to, const TimeUnit& unit);

}  // namespace mrclean
