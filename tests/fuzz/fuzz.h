#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/base/text.h"

namespace mrclean {

// Each target defines this.
void fuzz(std::string_view input);

// Takes a byte off the input, to choose a setting by.
inline uint8_t take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<uint8_t>(input.front());
  input.remove_prefix(1);
  return byte;
}

inline void require_same(std::string_view actual, std::string_view expected) {
  if (actual == expected) return;
  std::fprintf(stderr, "-- got:\n%s\n-- expected:\n%s\n", printable_lines(actual).c_str(),
               printable_lines(expected).c_str());
  std::abort();
}

}  // namespace mrclean

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mrclean::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
