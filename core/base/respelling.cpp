#include "core/base/respelling.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <iterator>
#include <span>
#include <vector>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

bool is_in_word(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(code));
  return category >= UTF8PROC_CATEGORY_LU &&
         category <= UTF8PROC_CATEGORY_NO;  // letters, marks and numbers
}

int combining_class(int32_t code) { return utf8proc_get_property(code)->combining_class; }

// utf8proc's own ordering takes time by the square of a run of marks.
void order_marks(std::span<int32_t> codes) {
  const auto is_mark = [](int32_t code) { return combining_class(code) != 0; };
  for (auto run = codes.begin(); run != codes.end();) {
    run = std::find_if(run, codes.end(), is_mark);
    const auto end = std::find_if_not(run, codes.end(), is_mark);
    if (end - run > 1) std::ranges::stable_sort(run, end, {}, combining_class);
    run = end;
  }
}

// The characters that `keep` holds for, in the normal form that `form` names.
template <typename Keep>
std::string_view mapped(std::string_view text, int form, Arena& arena, Keep keep) {
  constexpr size_t longest_decomposition = 18;
  constexpr size_t longest_character = 4;
  const auto options =
      static_cast<utf8proc_option_t>(form | UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_IGNORE);
  std::vector<int32_t> codes;
  codes.reserve(text.size());
  while (!text.empty()) {
    std::array<int32_t, longest_decomposition> parts;
    const ptrdiff_t count = utf8proc_decompose_char(static_cast<int32_t>(take_character(text)),
                                                    parts.data(), parts.size(), options, nullptr);
    assert(count >= 0 && count <= std::ssize(parts));
    codes.insert(codes.end(), parts.begin(), parts.begin() + count);
  }
  order_marks(codes);
  codes.resize(utf8proc_normalize_utf32(codes.data(), std::ssize(codes), options));
  char* out = arena.room(longest_character * codes.size());
  for (const int32_t code : codes) {
    if (keep(static_cast<char32_t>(code))) out = write_character(out, static_cast<char32_t>(code));
  }
  return arena.keep(out);
}

}  // namespace

std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena) {
  const bool upper = wanted == LetterCase::upper;
  const unsigned char first_to_change = upper ? 'a' : 'A';
  char* out = arena.room(3 * text.size());  // a letter's other case may take more bytes
  while (!text.empty()) {
    const auto bytes = load<Lanes>(text.data());
    store(out, bytes ^ (std::bit_cast<Lanes>(bytes - first_to_change < 26) & 0x20));
    const size_t plain = std::min<size_t>(
        std::countr_zero(lane_bits(bytes >= 0x80) | 1U << lane_count), text.size());
    out += plain;
    for (text.remove_prefix(plain); !text.empty() && (text.front() & 0x80) != 0;) {
      const char* start = text.data();
      const auto code = static_cast<int32_t>(take_character(text));
      const int32_t other = upper ? utf8proc_toupper(code) : utf8proc_tolower(code);
      // The capital of ß is hardly used.
      out = other == code || code == U'ß' ? std::copy(start, text.data(), out)
                                          : write_character(out, other);
    }
  }
  return arena.keep(out);
}

std::string_view in_title_case(std::string_view text, Arena& arena) {
  char* out = arena.room(3 * text.size());
  for (bool is_within = false; !text.empty();) {
    const char32_t code = take_character(text);
    out = write_character(out, code == U'ß' ? code
                                            : (is_within ? utf8proc_tolower : utf8proc_totitle)(
                                                  static_cast<int32_t>(code)));
    is_within = is_in_word(code) || (is_within && (code == '\'' || code == U'’'));
  }
  return arena.keep(out);
}

std::string_view squeezed(std::string_view text, Arena& arena) {
  text = trim_white_space(text);
  char* out = arena.room(text.size());
  for (bool is_gap = false; !text.empty();) {
    const char* start = text.data();
    const bool was_gap = std::exchange(is_gap, is_white_space(take_character(text)));
    if (was_gap && !is_gap) *out++ = ' ';
    if (!is_gap) out = std::copy(start, text.data(), out);
  }
  return arena.keep(out);
}

std::string_view normal_form(std::string_view text, Arena& arena) {
  if (!holds_any(text, [](Lanes bytes) { return bytes - ' ' >= 0x5F; })) return text;
  return mapped(text, UTF8PROC_COMPOSE, arena, [](char32_t code) {
    return !is_control(code) || code == '\t' || code == '\n' || code == '\r' || code == 0x2028 ||
           code == 0x2029;
  });
}

}  // namespace mrclean
