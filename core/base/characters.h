#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/base/arena.h"

// UTF-8 text by code points. Other bytes give some answer and do no harm.
namespace mrclean {

inline bool begins_character(char c) { return (c & 0xC0) != 0x80; }

// Takes the first character off text that is not empty. A byte that begins none gives not_utf8.
inline constexpr char32_t not_utf8 = 0xFFFD;
char32_t take_character(std::string_view& text);
char* write_character(char* out, char32_t code);

size_t count_characters(std::string_view text);
// All of `text` if it has no more than `count`.
std::string_view first_characters(std::string_view text, size_t count);

// Without the last character, if that was cut short.
std::string_view whole_characters(std::string_view text);
// The columns that a terminal gives it: two for a Chinese character, none for an accent.
size_t display_width(std::string_view text);

enum class LetterCase : uint8_t { lower, upper };

// By Unicode's one-to-one mappings, whatever the user's locale.
std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena);

}  // namespace mrclean
