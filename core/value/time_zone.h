#pragma once

#include <cctz/time_zone.h>

#include <cstdint>
#include <set>
#include <string>

#include "core/value/time.h"

namespace mrclean {

// A zone of the system's database. Any number of threads may share one.
class TimeZone {
 public:
  // Throws a usage error if there is none of that name.
  explicit TimeZone(const std::string& name);

  // The instant at which the zone's clocks show this. An hour that is repeated is taken as the
  // first of the two, and one that is skipped by the offset before it.
  int64_t unix_seconds(const CivilTime& clock) const;
  // Sets all but the fraction. False if the instant is not within the years.
  bool show(int64_t unix_seconds, CivilTime& out) const;

  // Where the database is, and the zones that this process has loaded from it.
  static std::string folder();
  static std::set<std::string>& loaded();

 private:
  cctz::time_zone zone_;
};

}  // namespace mrclean
