#include "core/base/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "core/base/text.h"

namespace mrclean {

char32_t take_character(std::string_view& text) {
  assert(!text.empty());
  int32_t code = 0;
  const ptrdiff_t size =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(std::max<ptrdiff_t>(size, 1));
  return size > 0 ? code : not_utf8;
}

char* write_character(char* out, char32_t code) {
  return out + utf8proc_encode_char(static_cast<int32_t>(code), reinterpret_cast<uint8_t*>(out));
}

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, begins_character));
}

std::string_view first_characters(std::string_view text, size_t count) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (!begins_character(text[at])) continue;
    if (count == 0) return text.substr(0, at);
    --count;
  }
  return text;
}

std::string_view whole_characters(std::string_view text) {
  return text.empty() || is_utf8(text) ? text : first_characters(text, count_characters(text) - 1);
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const char32_t code = take_character(text);
    width += is_ascii_code(code) ? 1 : utf8proc_charwidth(static_cast<int32_t>(code));
  }
  return width;
}

bool is_alphanumeric_code(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(code));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

bool is_white_space(char32_t code) {
  constexpr char32_t next_line = 0x85;
  constexpr char32_t zero_width_space = 0x200B;
  constexpr char32_t byte_order_mark = 0xFEFF;
  if (is_ascii_code(code)) return code == ' ' || (code >= '\t' && code <= '\r');
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(code));
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code == next_line || code == zero_width_space ||
         code == byte_order_mark;
}

std::string_view without_white_space(std::string_view text) {
  return trim_characters(text, is_white_space);
}

}  // namespace mrclean
