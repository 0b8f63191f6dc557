#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace mrclean {

// What one text decodes to: a line for each record.
struct Decodings {
  std::string plain;    // by the scalar code, as one chunk
  std::string fast;     // by the fast path, as one chunk
  std::string chunked;  // by the fast path, in the chunks that whole_records() allows
};

inline constexpr std::array<std::string_view, 5> twin_separators{",", "\t", " ", "、", "::"};

// The bits of `choices` choose the layout. Bytes arrive `block` at a time.
Decodings decode_table(std::string_view text, uint32_t choices, size_t block);
Decodings decode_json(std::string_view text, uint32_t choices, size_t block);

}  // namespace mrclean
