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

// A letter's other case may take more bytes, and a byte that is no UTF-8 becomes three.
constexpr size_t most_growth = 3;
// This letter keeps its case, since its capital is hardly used.
constexpr char32_t sharp_s = U'ß';

int combining_class(int32_t code) { return utf8proc_get_property(code)->combining_class; }

// Puts each run of combining marks in canonical order. utf8proc's own sort takes quadratic time.
void order_marks(std::span<int32_t> codes) {
  const auto is_mark = [](int32_t code) { return combining_class(code) != 0; };
  for (auto run = codes.begin(); run != codes.end();) {
    run = std::find_if(run, codes.end(), is_mark);
    const auto end = std::find_if_not(run, codes.end(), is_mark);
    if (end - run > 1) std::ranges::stable_sort(run, end, {}, combining_class);
    run = end;
  }
}

bool is_kept_in_normal_form(char32_t code) {
  constexpr char32_t line_separator = 0x2028;
  constexpr char32_t paragraph_separator = 0x2029;
  return !is_control(code) || code == '\t' || code == '\n' || code == '\r' ||
         code == line_separator || code == paragraph_separator;
}

// Returns the characters in form NFKC, without those that Unicode calls ignorable.
std::vector<int32_t> composed_characters(std::string_view text) {
  constexpr size_t longest_decomposition = 18;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE |
                                                      UTF8PROC_COMPAT | UTF8PROC_IGNORE);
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
  return codes;
}

// Takes one character off the text, and writes it in the wanted case.
char* move_in_case(LetterCase wanted, std::string_view& text, char* out) {
  const char* start = text.data();
  const auto code = static_cast<int32_t>(take_character(text));
  const int32_t other =
      wanted == LetterCase::upper ? utf8proc_toupper(code) : utf8proc_tolower(code);
  if (other == code || code == sharp_s) return std::copy(start, text.data(), out);
  return write_character(out, other);
}

}  // namespace

// Sixteen bytes are changed at once as if they were ASCII. Only those before the first that is not
// are kept, and the characters past ASCII then go one by one.
std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena) {
  constexpr unsigned char letter_count = 26;
  constexpr unsigned char case_bit = 'a' - 'A';
  const unsigned char first_to_change = wanted == LetterCase::upper ? 'a' : 'A';
  char* out = arena.room(most_growth * text.size());
  while (!text.empty()) {
    const auto bytes = load<Lanes>(text.data());
    const auto changes = std::bit_cast<Lanes>(bytes - first_to_change < letter_count);
    store(out, bytes ^ (changes & case_bit));
    const uint32_t stops = lane_bits(bytes > last_ascii_byte) | 1U << lane_count;
    const size_t ascii_size = std::min<size_t>(std::countr_zero(stops), text.size());
    out += ascii_size;
    text.remove_prefix(ascii_size);
    while (!text.empty() && !is_ascii_code(static_cast<unsigned char>(text.front())))
      out = move_in_case(wanted, text, out);
  }
  return arena.keep(out);
}

std::string_view in_title_case(std::string_view text, Arena& arena) {
  char* out = arena.room(most_growth * text.size());
  bool is_within_word = false;
  while (!text.empty()) {
    const char32_t code = take_character(text);
    auto changed = static_cast<int32_t>(code);
    if (code != sharp_s)
      changed = is_within_word ? utf8proc_tolower(changed) : utf8proc_totitle(changed);
    out = write_character(out, changed);
    const bool is_apostrophe = code == '\'' || code == U'’';
    is_within_word = is_alphanumeric_code(code) || (is_within_word && is_apostrophe);
  }
  return arena.keep(out);
}

std::string_view squeezed(std::string_view text, Arena& arena) {
  text = trim_white_space(text);
  char* out = arena.room(text.size());
  bool follows_space = false;
  while (!text.empty()) {
    const char* start = text.data();
    if (is_white_space(take_character(text))) {
      follows_space = true;
      continue;
    }
    if (follows_space) *out++ = ' ';
    follows_space = false;
    out = std::copy(start, text.data(), out);
  }
  return arena.keep(out);
}

std::string_view normal_form(std::string_view text, Arena& arena) {
  // A byte below the space wraps round to a large one.
  const auto is_not_printable_ascii = [](Lanes bytes) { return bytes - ' ' > '~' - ' '; };
  if (!holds_any(text, is_not_printable_ascii)) return text;
  const std::vector<int32_t> codes = composed_characters(text);
  char* out = arena.room(longest_utf8_character * codes.size());
  for (const int32_t code : codes) {
    if (is_kept_in_normal_form(code)) out = write_character(out, code);
  }
  return arena.keep(out);
}

}  // namespace mrclean
