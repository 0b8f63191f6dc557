#pragma once

#include <cctz/time_zone.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "core/value/time.h"

namespace mrclean {

// A zone of the system's database. Any number of threads may share one.
class TimeZone {
 public:
  // Throws a usage error if there is none of that name, or its file cannot be relied on.
  explicit TimeZone(const std::string& name);

  struct Instant {
    int64_t unix_seconds;
    bool is_one_of_two = false;  // the first, as nothing chose between them
  };

  // When the zone's clocks show this. In an hour that is repeated, the name that the time was read
  // with chooses. An hour that is skipped is taken by the offset before it.
  Instant instant_of(const CivilTime& clock) const;
  // Sets all but the fraction. False if the instant is not within the years.
  bool show(int64_t unix_seconds, CivilTime& out) const;

  // Where the database is, and the zones that this process has loaded from it.
  static std::string folder();
  static std::set<std::string>& loaded();

 private:
  // For each day from 1970 on: 0 until it is first asked for, then its offset plus a day.
  using DayOffsets = std::array<std::atomic<int32_t>, 32768>;

  int32_t offset_at(int64_t unix_seconds) const;

  cctz::time_zone zone_;
  std::shared_ptr<DayOffsets> days_ = std::make_shared<DayOffsets>();
};

}  // namespace mrclean
