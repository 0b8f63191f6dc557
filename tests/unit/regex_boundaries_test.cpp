#include <doctest/doctest.h>

#include "tests/support/dice.h"
#include "tests/support/regex_twins.h"

using namespace mrclean;

namespace {

// Shows each group of each match, with the number of characters before it.
std::string matches_by_character(const Regex& regex, std::string_view text) {
  const Bytes padded(text);
  std::vector<std::string_view> groups(regex.group_count() + 1);
  std::string places = regex.find(padded.view(), 0, {}) ? "some" : "none";
  regex.for_each_match(padded.view(), groups, [&] {
    for (const std::string_view group : groups) {
      places += group.data() == nullptr
                    ? " -"
                    : fmt::format(" {}+{}", count_characters({padded.data(), group.data()}),
                                  count_characters(group));
    }
    return true;
  });
  return places;
}

}  // namespace

TEST_CASE("a word boundary knows the letters of all scripts") {
  CHECK(matches_of(Regex(R"(\b\w+\b)"), "café bar") == "some 0+5; 6+3;");
  CHECK(matches_of(Regex(R"(\bber)"), "über") == "none");
  CHECK(matches_of(Regex(R"((?i)\bÜber\b)"), "«über»") == "some 2+5;");
  CHECK(matches_of(Regex(R"(\B)"), "北京") == "some 3+0;");
}

// RE2 searches ASCII text by itself. None of the patterns tells z from ж, or ; from «.
TEST_CASE("a marked text gives the matches that RE2 finds in its ASCII twin") {
  Dice dice(3);
  size_t valid = 0;
  for (int round = 0; round < 400; ++round) {
    std::string pattern = dice.pick({"", "", "(?i)", "(?m)", "(?s)", "(?U)"});
    const size_t count = dice.between(1, 4);
    const size_t boundary = dice.below(count);
    for (size_t i = 0; i < count; ++i) {
      if (i == boundary) pattern += dice.pick({"\\b", "\\b", "\\B"});
      pattern += dice.pick({"a",
                            "_",
                            " ",
                            ".",
                            ".",
                            "\\w",
                            "\\W",
                            "\\S",
                            "\\n",
                            "\\x01",
                            "\\x{61}",
                            "\\141",
                            "\\pL",
                            "\\p{Ll}",
                            "[^a]",
                            "[]a]",
                            "[[:digit:]a]",
                            "[\\]_]",
                            "\\Qa_\\E",
                            "\\.",
                            "{",
                            "^",
                            "$",
                            "\\z",
                            "|",
                            "(a|.)",
                            "(?P<n>_)",
                            "(?:.\\b)",
                            "(?i:A)"});
      pattern += dice.pick({"", "", "", "*", "+", "?", "+?", "{2}", "{0,2}", "{,2}", "{01}"});
    }
    const Regex regex(pattern);
    if (!regex.fault().empty()) continue;
    ++valid;
    for (int texts = 0; texts < 20; ++texts) {
      const std::string ascii = dice.text(dice.between(1, 8), "aa_ \n\x01{]zz;");
      std::string wide;
      for (const char c : ascii) {
        if (c == 'z') {
          wide += "ж";
        } else if (c == ';') {
          wide += "«";
        } else {
          wide += c;
        }
      }
      REQUIRE_MESSAGE(matches_by_character(regex, wide) == matches_by_character(regex, ascii),
                      pattern, " on ", wide);
    }
  }
  CHECK(valid > 300);
}
