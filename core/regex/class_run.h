#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

namespace mrclean {

// The fast path for a pattern such as [a-z]+ or \d+, which is a run of one class. It knows the
// class's ASCII characters, as a few ranges. Against PCRE2, it saves 39% of the time of the
// benchmark `words`, and 23% of `replace`.
class ClassRun {
 public:
  // `has(c)` says whether the class has a character. Returns nothing if the class has no ASCII, or
  // takes too many ranges.
  template <typename Has>
  static std::optional<ClassRun> of(Has has) {
    ClassRun run;
    size_t count = 0;
    for (unsigned char c = 0; c <= last_ascii_byte; ++c) {
      if (!has(static_cast<char>(c))) continue;
      if (count == most_ranges) return std::nullopt;
      const unsigned char first = c;
      while (c < last_ascii_byte && has(static_cast<char>(c + 1))) ++c;
      // The last range is repeated to fill the list.
      std::fill(run.firsts_.begin() + count, run.firsts_.end(), Lanes{} + first);
      std::fill(run.spans_.begin() + count, run.spans_.end(), Lanes{} + c - first);
      ++count;
    }
    return count > 0 ? std::optional(run) : std::nullopt;
  }

  // Sets `run` to the first run in padded text, which is empty if there is none. Returns false, and
  // so leaves the search to a Matcher, if it meets a character past ASCII before the run has ended.
  [[gnu::always_inline]] bool find(std::string_view text, std::string_view& run) const {
    const auto can_begin = [&](Lanes bytes) { return holds(bytes) | (bytes > last_ascii_byte); };
    const auto can_end = [&](Lanes bytes) { return ~holds(bytes); };
    // A word usually lies within the first load.
    const auto head = load<Lanes>(text.data());
    size_t start = std::countr_zero(lane_bits(can_begin(head)) | 1U << lane_count);
    size_t end = start + std::countr_one(lane_bits(holds(head)) >> start);
    if (end >= lane_count) {
      if (start == lane_count) {
        start = find_first(text, can_begin);
        end = start;
      }
      if (end < text.size()) end += find_first(text.substr(end), can_end);
    }
    run = {text.data() + std::min(start, text.size()), text.data() + std::min(end, text.size())};
    return end >= text.size() || is_ascii_code(static_cast<unsigned char>(text[end]));
  }

 private:
  static constexpr size_t most_ranges = 5;

  LaneFlags holds(Lanes bytes) const {
    LaneFlags flags{};
#pragma GCC unroll 5
    for (size_t i = 0; i < most_ranges; ++i) flags |= bytes - firsts_[i] <= spans_[i];
    return flags;
  }

  // Each range is its first byte and the distance to its last, in every lane.
  std::array<Lanes, most_ranges> firsts_{};
  std::array<Lanes, most_ranges> spans_{};
};

}  // namespace mrclean
