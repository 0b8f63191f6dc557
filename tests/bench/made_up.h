#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

// What all of the benchmark's inputs are made of.
namespace mrclean {

// SplitMix64. Unlike the standard distributions, it draws the same numbers on every platform.
// Draws are never siblings in one call, since compilers evaluate arguments in different orders.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  int below(int limit) { return static_cast<int>((next() >> 32) * limit >> 32); }
  int between(int least, int most) { return least + below(most - least + 1); }
  int skewed(int limit) { return below(below(limit) + 1); }
  bool percent(int chance) { return below(100) < chance; }
  std::string_view pick(const auto& words) { return words[below(static_cast<int>(words.size()))]; }

 private:
  uint64_t state_;
};

// A different name of two or more Chinese characters for each index.
inline std::string place_name(int index) {
  constexpr std::array syllables = {"北", "京", "广", "州", "深", "海", "南", "宁", "春", "德",
                                    "林", "阳", "庆", "昌", "城", "山", "江", "川", "安", "河"};
  constexpr int base = syllables.size();
  std::string name = syllables[index % base];
  for (int rest = index / base; rest >= 0; rest = rest / base - 1) name += syllables[rest % base];
  return name;
}

// A different word of Latin letters for each index. Low ones are short.
inline std::string word_for(int index) {
  constexpr std::array syllables = {"a",   "the", "in",  "ro",  "ke", "mi",  "sta",
                                    "lo",  "un",  "ber", "ti",  "ca", "ven", "do",
                                    "pre", "su",  "ol",  "gra", "ny", "ex"};
  constexpr int base = syllables.size();
  std::string word = syllables[index % base];
  for (int rest = index / base; rest > 0; rest /= base) word += syllables[rest % base];
  return word;
}

// The text of the row that is being made.
class RowText {
 protected:
  explicit RowText(uint64_t seed) : seed_(Random(seed).next()) {}

  template <class... Args>
  void put(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Args>(args)...);
  }

  uint64_t seed_;
  Random random_{~seed_};
  uint64_t rows_ = 0;  // made so far
  fmt::memory_buffer text_;
};

}  // namespace mrclean
