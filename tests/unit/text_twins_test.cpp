// Compares the fast paths for text and JSON with plain ways to do the same.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "core/base/characters.h"
#include "core/base/lines.h"
#include "core/base/respelling.h"
#include "core/base/text.h"
#include "core/json/json_check.h"
#include "core/json/json_path.h"
#include "core/json/json_text.h"
#include "tests/support/dice.h"

using namespace mrclean;

namespace {

std::string utf8_of(char32_t code) {
  std::array<char, longest_utf8_character> bytes{};
  return {bytes.data(), write_character(bytes.data(), code)};
}

// Returns the JSON after put(), or "blocked".
std::string with_value(std::string_view json, std::string_view path, const Field& value) {
  const Bytes parent(json);
  Bytes out;
  const bool fits = JsonPath(path).put(Field(parent.view(), FieldKind::literal), value, out);
  return fits ? std::string(out.view()) : "blocked";
}

}  // namespace

TEST_CASE("a glance at a text's ends misses no white space") {
  size_t space_count = 0;
  for (char32_t code = 0; code <= 0xFFFF; ++code) {
    if (!is_white_space(code)) continue;
    ++space_count;
    const std::string space = utf8_of(code);
    for (const std::string word : {"", "a", "abc", "é", "北京"}) {
      for (const std::string& text : {space + word, word + space, word})
        REQUIRE(trim_white_space(text) == without_white_space(text));
    }
  }
  CHECK(space_count > 20);
}

TEST_CASE("changing the case of many bytes at once is changing that of each character") {
  using Cases = std::array<std::string_view, 2>;
  constexpr auto letters = std::to_array<Cases>({{"a", "A"},
                                                 {"z", "Z"},
                                                 {"@", "@"},
                                                 {"[", "["},
                                                 {"`", "`"},
                                                 {"{", "{"},
                                                 {"é", "É"},
                                                 {"ß", "ß"},
                                                 {"ⱥ", "Ⱥ"},
                                                 {"北", "北"}});
  constexpr size_t ascii_count = 6;
  Dice dice(1);
  for (int round = 0; round < 500; ++round) {
    std::string lower;
    std::string upper;
    Bytes mixed("");
    for (size_t size = dice.below(60); size > 0; --size) {
      const Cases& letter = letters[dice.below(dice.percent(90) ? ascii_count : letters.size())];
      lower += letter[0];
      upper += letter[1];
      mixed.append(letter[dice.below(2)]);
    }
    Arena arena;
    REQUIRE(in_case(LetterCase::lower, mixed.view(), arena) == lower);
    REQUIRE(in_case(LetterCase::upper, mixed.view(), arena) == upper);
  }
}

TEST_CASE("the lines of a window are those that are taken one by one") {
  Dice dice(2);
  for (int round = 0; round < 60; ++round) {
    const size_t size = dice.size({0, 1, 100, 8191, 8192, 8193, 20'000});
    const std::string alphabet = "\r\n" + std::string(dice.size({1, 10, 600}), 'x');
    const Bytes text(dice.text(size, alphabet));
    std::vector<std::string_view> expected;
    for (std::string_view rest = text.view(); !rest.empty();) expected.push_back(take_line(rest));
    std::vector<std::string_view> lines;
    const uint32_t count = for_each_line(text.view(), [&](std::string_view line, uint32_t number) {
      if (number == lines.size()) lines.push_back(line);
    });
    REQUIRE(count == expected.size());
    REQUIRE((lines == expected));
  }
}

TEST_CASE("JSON strings are escaped and unescaped in blocks as they are by characters") {
  struct Spellings {
    std::string_view text;
    std::string_view canonical;
    std::string_view other;
  };
  constexpr auto characters = std::to_array<Spellings>({
      {"a", "a", "\\u0061"},
      {" ", " ", " "},
      {"]", "]", "]"},
      {"\"", "\\\"", "\\u0022"},
      {"\\", "\\\\", "\\u005c"},
      {"/", "/", "\\/"},
      {"\n", "\\n", "\\u000A"},
      {"\x1F", "\\u001F", "\\u001f"},
      {"é", "é", "\\u00e9"},
      {"😀", "😀", "\\uD83D\\ude00"},
  });
  Dice dice(3);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    std::string canonical;
    std::string other;
    for (size_t size = dice.below(90); size > 0; --size) {
      const Spellings& each = characters[dice.percent(90) ? 0 : dice.below(characters.size())];
      text += each.text;
      canonical += each.canonical;
      other += dice.percent(30) ? each.other : each.canonical;
    }
    Arena arena;
    REQUIRE(escaped_for_json(text) == canonical);
    REQUIRE(unescape_json(Bytes(other).view(), arena) == text);

    const Bytes spaced(fmt::format("[ {{ \"k\" :\t\"{}\" }} , 1 ]", other));
    REQUIRE(is_json(spaced.view()));
    const Field compact = finish_json(Field(spaced.view(), FieldKind::literal), arena);
    REQUIRE(compact.text() == fmt::format("[{{\"k\":\"{}\"}},1]", canonical));
    REQUIRE(JsonPath("0.k").get(compact, arena).text() == text);
    REQUIRE(JsonPath("1").get(compact, arena).text() == "1");
  }
}

TEST_CASE("a bad escape of JSON is told from a good one") {
  for (std::string_view escape : {"\\", "\\x", "\\u12", "\\uG234", "\\u123G", "\\uDC00", "\\uD800",
                                  "\\uD800\\u0041", "\\uD800\\uD800"})
    CHECK(take_json_escape(escape) == bad_json_escape);
}

TEST_CASE("a value is put at a path, or the place is removed") {
  const Bytes seven("7");
  const Field value(seven.view(), FieldKind::literal);
  const Field absent(FieldKind::absent);
  CHECK(with_value("{}", "a.b", value) == R"({"a":{"b":7}})");
  CHECK(with_value(R"({"a":null,"b":1})", "a.c", value) == R"({"a":{"c":7},"b":1})");
  CHECK(with_value(R"({"a":1,"":2,"a":3})", "a", value) == R"({"a":7,"":2,"a":7})");
  CHECK(with_value("[1,[2,3]]", "1.0", value) == "[1,[7,3]]");
  CHECK(with_value("[1]", "5", value) == "[1]");
  CHECK(with_value("[1]", "a", value) == "blocked");
  CHECK(with_value(R"({"a":1})", "a.b", value) == "blocked");
  CHECK(with_value(R"({"a":1})", "a.b", absent) == R"({"a":1})");
  CHECK(with_value(R"({"a":{"b":1},"a.b":2})", "a.b", absent) == R"({"a":{}})");
  CHECK(with_value("[1,2]", "1", absent) == "[1]");
}
