#include "core/base/percent_escapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <charconv>

#include "core/base/text.h"

namespace mrclean {

std::string percent_escape(char byte) {
  return fmt::format("%{:02X}", static_cast<unsigned char>(byte));
}

std::string take_name_character(std::string_view& text, std::string_view reserved) {
  assert(!text.empty());
  const char lead = text.front();
  // In UTF-8, the leading ones of a lead byte count the bytes of its character.
  const int size = std::max(std::countl_one(static_cast<unsigned char>(lead)), 1);
  const std::string_view character = text.substr(0, static_cast<size_t>(size));
  if (reserved.find(lead) != reserved.npos || printable(character) != character) {
    text.remove_prefix(1);
    return percent_escape(lead);
  }
  text.remove_prefix(character.size());
  return std::string(character);
}

std::string without_percent_escapes(std::string_view text) {
  constexpr size_t escape_size = 3;
  constexpr int hexadecimal = 16;
  std::string plain;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape =
        text.front() == '%' && text.size() >= escape_size &&
        std::from_chars(text.data() + 1, text.data() + escape_size, byte, hexadecimal).ptr ==
            text.data() + escape_size;
    plain += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? escape_size : 1);
  }
  return plain;
}

}  // namespace mrclean
