// The input is a time, and perhaps a | and a pattern.

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/value/time.h"
#include "tests/fuzz/fuzz.h"

namespace mrclean {
namespace {

std::string outcome(bool valid, const CivilTime& time, Fit fit = Fit::plain) {
  const CivilTime t = valid ? time : CivilTime{};
  return fmt::format("{} {} {}-{}-{} {}:{}:{} {} {} {}", valid, static_cast<int>(fit), t.year,
                     t.month, t.day, t.hour, t.minute, t.second, t.nanosecond,
                     static_cast<int>(t.zone), t.offset);
}

CivilTime compare_parsers(std::string_view text, TimeSpelling spelling) {
  const Field field(text);
  Time fast;
  CivilTime plain;
  Fit fast_fit{};
  Fit plain_fit{};
  parse_times(&field, std::array{Row{0}}, spelling, &fast, &fast_fit);
  const bool valid = parse_time(text, spelling, plain, plain_fit);
  require_same(outcome(!fast.null, fast.value, fast_fit), outcome(valid, plain, plain_fit));
  if (!valid) return {};
  // What is written reads back as the same time.
  std::array<char, longest_time> out{};
  CivilTime again;
  const bool reads_back = parse_time({out.data(), write_time(out.data(), plain)}, {}, again);
  require_same(outcome(reads_back && may_be_time(text), again), outcome(true, plain));
  return plain;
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
  compare_parsers(text, {.needs_clock = true});
  compare_parsers(text, {.is_day_first = true});
  compare_parsers(text, {.first_year = 1930});
  CivilTime time = compare_parsers(text, {});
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
