// The input is a time, and perhaps a | and a pattern.

#include <algorithm>

#include "core/base/error.h"
#include "core/value/time.h"
#include "tests/fuzz/fuzz.h"

namespace mrclean {
namespace {

std::string outcome(bool valid, const CivilTime& time, DateOrder order) {
  const CivilTime t = valid ? time : CivilTime{};
  return fmt::format("{} {} {}-{}-{} {}:{}:{} {}", valid, static_cast<int>(order), t.year, t.month,
                     t.day, t.hour, t.minute, t.second, t.nanosecond);
}

CivilTime compare_parsers(std::string_view text, TimeOfDay time_of_day) {
  CivilTime fast;
  CivilTime plain;
  DateOrder fast_order{};
  DateOrder plain_order{};
  const bool fast_valid = parse_time(text, fast, fast_order, time_of_day);
  const bool valid = general::parse_time(text, plain, plain_order, time_of_day);
  require_same(outcome(fast_valid, fast, fast_order), outcome(valid, plain, plain_order));
  return valid ? plain : CivilTime{};
}

void compare_writers(const TimeWriter& writer, const CivilTime& time) {
  std::vector<char> fast(writer.longest());
  std::vector<char> plain(writer.longest());
  require_same({fast.data(), writer.write(fast.data(), time)},
               {plain.data(), writer.write_directives(plain.data(), time)});
}

}  // namespace

void fuzz(std::string_view input) {
  const Bytes padded(input);
  const std::string_view text = padded.view().substr(0, input.find('|'));
  const std::string_view pattern = input.substr(std::min(text.size() + 1, input.size()));
  compare_parsers(text, TimeOfDay::required);
  CivilTime time = compare_parsers(text, TimeOfDay::optional);
  try {
    const TimeWriter writer(pattern);
    compare_writers(writer, time);
    if (!TimeReader(pattern).read(text, time)) return;
    require_same(time.is_valid() && time.year <= 9999 ? "valid" : "invalid", "valid");
    compare_writers(writer, time);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::usage) throw;
  }
}

}  // namespace mrclean
