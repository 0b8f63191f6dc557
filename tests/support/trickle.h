#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <string_view>

#include "core/input/stream.h"

namespace mrclean {

// Bytes that arrive a few at a time, and only when they are waited for.
class Trickle final : public Stream {
 public:
  Trickle(std::string_view bytes, size_t most) : bytes_(bytes), most_(most) {}
  size_t read(char* out, size_t size, bool wait) override {
    const size_t count = wait ? bytes_.copy(out, std::min(size, 1 + random_() % most_)) : 0;
    bytes_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view bytes_;
  size_t most_;
  std::mt19937 random_{1};
};

inline std::string drain(Stream& stream, size_t size) {
  std::string text;
  std::string block(size, '\0');
  while (const size_t count = stream.read(block.data(), size, true)) text.append(block, 0, count);
  return text;
}

}  // namespace mrclean
