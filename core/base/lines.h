#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/base/vector/kernels.h"

namespace mrclean {

// Calls `visit(line, number)` for each line of padded text, and returns how many there were. It
// finds the line ends of a whole window at once, and take_line() is its plain twin.
template <typename Visit>
uint32_t for_each_line(std::string_view text, Visit visit) {
  constexpr size_t window_size = 8192;
  std::array<uint64_t, window_size / mask_bytes> masks;
  std::array<Offset, window_size + mask_bytes> ends;
  const Kernels& scan = kernels();
  const char* start = text.data();
  uint32_t number = 0;
  for (size_t at = 0; at < text.size(); at += window_size) {
    const std::string_view window = text.substr(at, window_size);
    scan.match(window, '\n', '\r', masks.data());
    const size_t count = scan.offsets({masks.data(), mask_count(window.size())}, ends.data());
    for (size_t i = 0; i < count; ++i) {
      const char* end = window.data() + ends[i];
      if (end < start) continue;  // the LF of a CRLF
      visit(std::string_view(start, end), number);
      ++number;
      start = end + 1;
      if (*end == '\r' && start != text.end() && *start == '\n') ++start;
    }
  }
  if (start == text.end()) return number;
  visit(std::string_view(start, text.end()), number);
  return number + 1;
}

// Returns the size of the lines of `text` that no later text can change.
inline size_t size_of_ended_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // an LF may follow
  const auto after_last = [&](char byte, size_t from) {
    const void* found = memrchr(text.data() + from, byte, text.size() - from);
    return found == nullptr ? from : static_cast<const char*>(found) - text.data() + size_t{1};
  };
  return after_last('\r', after_last('\n', 0));
}

}  // namespace mrclean
