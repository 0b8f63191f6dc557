#include "core/value/time_zone.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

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

// A "slim" file ends its list of changes early, and leaves the rest to the rule on its last line.
// cctz 2.3 goes on from the wrong offsets there. Such a file lists no change in its first part,
// which is only for readers of 32-bit times.
bool is_slim_with_rule(const std::string& path) {
  constexpr size_t count_offset = 32;
  constexpr std::string_view no_changes("\0\0\0\0", 4);
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() < count_offset + no_changes.size() || !bytes.ends_with('\n')) return false;
  const size_t last_line = bytes.rfind('\n', bytes.size() - 2);
  return bytes.substr(count_offset, no_changes.size()) == no_changes &&
         bytes.find(',', last_line) != bytes.npos;
}

}  // namespace

TimeZone::TimeZone(const std::string& name) {
  if (is_zone_name(name) && is_slim_with_rule(folder() + '/' + name)) {
    throw usage_error(
        "the time zone {} in {} is in the slim format, which could be misread by an hour. Set "
        "TZDIR to a folder in the fat format, as Debian's tzdata and `zic -b fat` write it",
        in_quotes(name), folder());
  }
  if (!is_zone_name(name) || !cctz::load_time_zone(name, &zone_)) {
    throw usage_error(
        "there is no time zone {} in {}; give a name such as \"Europe/Paris\" or \"UTC\". Old "
        "names such as US/Eastern and CET may need the package tzdata-legacy",
        in_quotes(name), folder());
  }
  loaded().insert(name);
}

TimeZone::Instant TimeZone::instant_of(const CivilTime& clock) const {
  const cctz::civil_second shown(clock.year, clock.month, clock.day, clock.hour, clock.minute,
                                 clock.second);
  const cctz::time_zone::civil_lookup found = zone_.lookup(shown);
  const int64_t first = found.pre.time_since_epoch().count();
  if (found.kind != cctz::time_zone::civil_lookup::REPEATED) return {first};
  const auto has_name = [&](cctz::time_point<cctz::seconds> pass) {
    return hash_of_zone_name(zone_.lookup(pass).abbr) == clock.zone_name;
  };
  if (has_name(found.pre) == has_name(found.post)) return {first, true};
  return {has_name(found.pre) ? first : found.post.time_since_epoch().count()};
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
  out.zone_name = 0;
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
