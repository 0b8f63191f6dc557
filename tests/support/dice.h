#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace mrclean {

// Seeded choices that are the same with every standard library (SplitMix64). Compilers differ in
// the order of a call's arguments, so throw at most once in each expression, or within braces.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  size_t below(size_t limit) {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (bits ^ bits >> 31) % limit;
  }
  size_t between(size_t least, size_t most) { return least + below(most - least + 1); }
  bool percent(size_t chance) { return below(100) < chance; }

  size_t size(std::initializer_list<size_t> sizes) { return sizes.begin()[below(sizes.size())]; }
  std::string pick(std::initializer_list<std::string_view> texts) {
    return std::string(texts.begin()[below(texts.size())]);
  }
  std::string text(size_t length, std::string_view alphabet) {
    std::string text(length, 0);
    for (char& c : text) c = alphabet[below(alphabet.size())];
    return text;
  }
  std::string digits(size_t length) { return text(length, "0123456789"); }

 private:
  uint64_t state_;
};

}  // namespace mrclean
