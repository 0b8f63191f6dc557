#include "core/value/time_zone.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.h"

namespace mrclean {
namespace {

// The library would also take a path, and names that stand for this machine's own zone.
bool is_zone_name(std::string_view name) {
  const auto is_usual = [](char c) {
    return is_letter(c) || is_digit(c) || is_sign(c) || c == '_' || c == '/';
  };
  return !name.empty() && name.front() >= 'A' && name.front() <= 'Z' &&
         std::ranges::all_of(name, is_usual);
}

}  // namespace

TimeZone::TimeZone(const std::string& name) {
  if (!is_zone_name(name) || !cctz::load_time_zone(name, &zone_)) {
    throw usage_error(
        "there is no time zone {} in {}; give a name such as \"Europe/Paris\" or \"UTC\"",
        in_quotes(name), folder());
  }
  loaded().insert(name);
}

int64_t TimeZone::unix_seconds(const CivilTime& clock) const {
  const cctz::civil_second shown(clock.year, clock.month, clock.day, clock.hour, clock.minute,
                                 clock.second);
  return zone_.lookup(shown).pre.time_since_epoch().count();
}

// The library works out the whole date for each lookup, so its answer is kept for the day.
int32_t TimeZone::offset_at(int64_t unix_seconds) const {
  constexpr int32_t day_length = 86400;
  constexpr int32_t changes = -1;
  const auto look_up = [&](int64_t seconds) {
    return zone_.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(seconds))).offset;
  };
  const uint64_t day = static_cast<uint64_t>(unix_seconds) / day_length;
  if (day >= days_->size()) return look_up(unix_seconds);
  int32_t known = (*days_)[day].load(std::memory_order_relaxed);
  if (known == 0) {
    const auto start = static_cast<int64_t>(day) * day_length;
    const int32_t offset = look_up(start);
    known = offset == look_up(start + day_length - 1) ? offset + day_length : changes;
    (*days_)[day].store(known, std::memory_order_relaxed);
  }
  return known == changes ? look_up(unix_seconds) : known - day_length;
}

bool TimeZone::show(int64_t unix_seconds, CivilTime& out) const {
  out.zone = Zone::offset;
  out.offset = offset_at(unix_seconds);
  return out.set_clock_seconds(unix_seconds + out.offset);
}

std::string TimeZone::folder() {
  const char* given = std::getenv("TZDIR");
  return given != nullptr && *given != 0 ? given : "/usr/share/zoneinfo";
}

std::set<std::string>& TimeZone::loaded() {
  static std::set<std::string> names;
  return names;
}

}  // namespace mrclean
