// The input is a pattern, a line end and a text. The two engines must agree, and the fast one must
// not take more than three times as long.

#include <chrono>
#include <ctime>

#include "tests/fuzz/fuzz.h"
#include "tests/support/regex_twins.h"

namespace mrclean {
namespace {

using std::chrono::microseconds;

constexpr int most_slowdown = 3;

// Processor time, which other programs do not add to.
microseconds time_of_searches(const Regex& regex, std::string_view text, int count) {
  const Bytes padded(text);
  std::vector<std::string_view> groups(regex.group_count() + 1);
  const std::clock_t start = std::clock();
  for (int i = 0; i < count; ++i) regex.for_each_match(padded.view(), groups, [] { return true; });
  return microseconds((std::clock() - start) * 1'000'000 / CLOCKS_PER_SEC);
}

// The bound holds for many searches together, so one that is slow is looked at again.
void watch_time(const Regex& fast, const Regex& general, std::string_view text) {
  constexpr int many = 2000;
  const microseconds once = time_of_searches(fast, text, 1);
  if (once <= most_slowdown * time_of_searches(general, text, 1) + microseconds(100)) return;
  // The searches before the first that is timed go unnoticed.
  const microseconds slack = 100 * once + microseconds(10'000);
  const microseconds taken = time_of_searches(fast, text, many);
  const microseconds allowed = most_slowdown * time_of_searches(general, text, many) + slack;
  if (taken > allowed)
    require_same(std::to_string(taken.count()), fmt::format("at most {} µs", allowed.count()));
}

}  // namespace

void fuzz(std::string_view input) {
  if (!is_utf8(input)) return;
  const std::string pattern(take_line(input));
  if (pattern.size() > 80) return;
  const Regex fast(pattern);
  if (!fast.fault().empty() || !fast.is_compiled()) return;
  const Regex general(pattern, true);
  require_same(matches_of(fast, input), matches_of(general, input));
  watch_time(fast, general, input);
}

}  // namespace mrclean
