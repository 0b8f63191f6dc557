#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/base/arena.h"
#include "tests/support/dice.h"
#include "tests/support/regex_twins.h"

using namespace mrclean;

namespace {

std::string random_pattern(Dice& dice, int depth) {
  std::string pattern;
  for (size_t count = dice.between(1, 4); count > 0; --count) {
    if (depth > 0 && dice.percent(30)) {
      pattern += dice.pick({"(", "(", "(?:"});
      pattern += random_pattern(dice, depth - 1) + ')';
    } else {
      pattern += dice.pick(
          {"a",   "a",   "b",   "k", "é", ".",    " ",     "\\d",     "\\D",    "\\s",    "\\S",
           "\\w", "\\W", "\\b", "^", "$", "[ab]", "[^a]",  "[^\\W1]", "[]a-]",  "[a-é]",  "\\pL",
           "\\.", "\\n", "{",   "|", "|", "1",    "[0-9]", "[2-9]",   "[\\S1]", "\\x{E9}"});
    }
    pattern += dice.pick(
        {"", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}", "{,2}"});
  }
  return pattern;
}

}  // namespace

TEST_CASE("a compiled regular expression finds what RE2 finds") {
  Dice dice(1);
  size_t compiled = 0;
  for (int round = 0; round < 2000; ++round) {
    const std::string pattern = (round % 8 == 0 ? "(?i)" : "") + random_pattern(dice, 2);
    const Regex fast(pattern);
    if (!fast.fault().empty() || !fast.is_compiled()) continue;
    const Regex general(pattern, true);
    ++compiled;
    for (int texts = 0; texts < 8; ++texts) {
      std::string text;
      for (size_t size = dice.below(12); size > 0; --size)
        text += dice.pick({"a", "a", "b", "k", "A", "1", " ", "\n", "\v", ".", "é", "\u212A",
                           "{,2}", "\u00A0", "北", "ก"});
      REQUIRE_MESSAGE(matches_of(fast, text) == matches_of(general, text), pattern, " on ", text);
    }
  }
  CHECK(compiled > 500);
}

TEST_CASE("runs of one class are those that RE2 finds, however long") {
  Dice dice(2);
  for (const char* pattern :
       {"[a-z]+", "\\d+", "\\D+", "\\w+", "\\W+", "\\S+", "\\pL+", "[^ ]+", "[é]+", "[acegikm]+"}) {
    const Regex fast(pattern);
    const Regex general(pattern, true);
    for (int round = 0; round < 400; ++round) {
      std::string text;
      for (size_t runs = dice.below(6); runs > 0; --runs) {
        const std::string piece(
            dice.pick({"a", "z", "{", "Z", "0", "9", "_", " ", "\x7F", "\v", "é"}));
        for (size_t size = dice.below(dice.percent(30) ? 40 : 8); size > 0; --size) text += piece;
      }
      REQUIRE_MESSAGE(matches_of(fast, text) == matches_of(general, text), pattern, " on ", text);
    }
  }
}

TEST_CASE("the sets of words and spaces know all of Unicode") {
  const auto members = [](const char* set) {
    const Regex regex(set);
    std::string found;
    for (const char* each :
         {"a", "_", "ß", "語", "\u0301", "٣", "𐐀", " ", "\v", "\u3000", "-", "。", "\U0001FAE9"}) {
      found += regex.find(Bytes(each).view(), 0, {}) ? 'x' : '.';
    }
    return found;
  };
  for (const char* set : {"\\w", "\\w+", "[\\w]", "[^\\W]", "(?i)\\w", "\\w{1,900}"})
    CHECK_MESSAGE(members(set) == "xxxxxxx......", set);
  for (const char* set : {"\\W", "[\\W]", "[^\\w]+"})
    CHECK_MESSAGE(members(set) == ".......xxxxxx", set);
  for (const char* set : {"\\s", "\\s+", "[^\\S]", "\\Q\\w[\\E|\\s"})
    CHECK_MESSAGE(members(set) == ".......xxx...", set);
  CHECK(members("\\S") == "xxxxxxx...xxx");
  CHECK(members("[^\\W_\\pN]") == "x.xxx.x......");
  CHECK(members("[\\w-.]") == "xxxxxxx...x..");
  CHECK(members("[]\\s-a]") == "x......xxxx..");
  CHECK(members("[[:alpha:]\\s]") == "x......xxx...");
  CHECK(members("\\\\w") == ".............");
}

TEST_CASE("a count too long for RE2 is plain text") {
  CHECK(matches_of(Regex("a{1,99999999999}"), "aa{1,99999999999}") == "some 1+16;");
}

TEST_CASE("a pattern that would backtrack for ever gives RE2's answer") {
  for (const size_t size : {60, 2000, 100'000}) {
    const std::string text = std::string(size, 'a') + '!';
    CHECK(matches_of(Regex("(a|aa)+$"), text) == "none");
    CHECK(matches_of(Regex("(?:a{1,12}-?){1,8}[bc]"), text) == "none");
    CHECK(matches_of(Regex("a*a*a*a*b|!"), text) == fmt::format("some {}+1;", size));
  }
}

TEST_CASE("testing a column by the shapes of its texts gives what a search of each does") {
  Dice dice(3);
  for (const char* pattern : {R"(^C\d{3}$)", "^[0-9]+-", R"(\d\b)", "^[^a]{31}$", "7$", "[0-4]"}) {
    const Regex fast(pattern);
    const Regex general(pattern, true);
    // With few forms all shapes are remembered, and with many the memory overflows.
    for (size_t form_count = 1; form_count <= 20; ++form_count) {
      std::vector<std::string> forms{"C000"};
      while (forms.size() < form_count)
        forms.push_back(dice.text(dice.size({0, 1, 4, 4, 16, 31, 32, 40}), "000C-"));
      Arena arena;
      std::array<Field, most_rows> texts;
      std::vector<Row> rows;
      for (Row row = 0; row < most_rows; ++row) {
        std::string text = forms[dice.below(forms.size())];
        for (char& c : text) c = c == '0' ? dice.digits(1)[0] : c;
        texts[row] = Field(arena.copy(text));
        if (dice.percent(90)) rows.push_back(row);
      }
      std::array<bool, most_rows> matches{};
      fast.test(texts.data(), rows, matches.data());
      for (const Row row : rows) {
        const std::string_view text = texts[row].text();
        REQUIRE_MESSAGE(matches[row] == general.find(text, 0, {}), pattern, " on ", text);
      }
    }
  }
}
