#include <doctest/doctest.h>

#include <set>

#include "formats/delimited/table_decoder.h"
#include "formats/json/decoder.h"
#include "tests/support/decoder_twins.h"
#include "tests/support/dice.h"

using namespace mrclean;
using namespace std::string_view_literals;

namespace {

void require_agreement(const Decodings& decodings) {
  REQUIRE(decodings.fast == decodings.plain);
  REQUIRE(decodings.chunked == decodings.plain);
}

std::string random_table(Dice& dice, std::string_view separator, size_t width, size_t rows) {
  const size_t dirt = dice.size({0, 2, 25});
  const std::string line_end = dice.pick({"\n", "\n", "\r\n", "\r"});
  const bool is_aligned = separator == " " && dice.percent(50);
  const bool is_spaced = dice.percent(15);
  std::string text;
  for (size_t field = 1; field <= rows * width; ++field) {
    if (dice.percent(dirt)) {
      text += dice.pick({"\"",  "\"\"", "\"q\"",   "\"x,\ty\"",  "\"x\"\"y\"", "\"x\ny\"",
                         " ",   "\t",   "\r",      "\n",         "'",          "'q'",
                         "\\",  "\\N",  "=\"",     "=\"q\"",     "\\\"",       "\\377",
                         "\\t", "\\\\", "\\x41",   "\"x\\\"y\"", "\u00A0",     ":",
                         "é",   "\0"sv, separator, separator});
    } else {
      text += dice.text(dice.size({0, 1, 1, 5, 5, 70}), "ab");
    }
    if (dice.percent(dirt)) text += dice.pick({" ", "\"", "x", separator});
    if (is_aligned) text += dice.text(dice.size({0, 1, 4, 70}), " \t ");
    text += field % width == 0 ? line_end : separator;
    if (is_aligned || is_spaced) text.append(dice.size({0, 1, 1, 1, 3}), ' ');
  }
  if (dice.percent(10)) text.insert(dice.below(text.size()), 1, '\xFF');
  if (dice.percent(30)) text.pop_back();
  return text;
}

std::string random_object(Dice& dice, size_t dirt) {
  std::vector<std::string> members;
  for (const char* key : {"\"a\"", "\"b\"", "\"a longer key than one vector\""}) {
    std::string member =
        dice.percent(dirt) ? dice.pick({"\"a\"", "\"\\u0062\"", "\"a.b\"", "\"\""}) : key;
    member += dice.percent(dirt) ? " : " : ":";
    if (dice.percent(dirt)) {
      member += dice.pick({"null", "true", "-0.50", "1E5", "[1, \"]\"]", "{\"b\": 2}", "\"\\\"\"",
                           "\"\\\\\"", "\"\\u00e9\"", "\"\\ud800\"", "\" é \"", "\"},\""});
    } else {
      member += '"' + dice.text(dice.size({0, 3, 15, 16, 70}), "x ") + '"';
    }
    if (!dice.percent(dirt)) members.push_back(member);
  }
  return '{' + join(members, ",") + '}';
}

}  // namespace

TEST_CASE("delimited text reads the same by the vector path, the scalar one and in any chunks") {
  Dice dice(1);
  for (int round = 0; round < 6000; ++round) {
    const auto choices = static_cast<uint32_t>(dice.below(1 << 24));
    const std::string_view separator = twin_separators[choices % 5];
    const size_t rows = dice.percent(3) ? 1200 : 20;
    const std::string text = random_table(dice, separator, 1 + choices / 5 % 4, rows);
    CAPTURE(choices);
    require_agreement(decode_table(text, choices, dice.between(1, rows * 3)));
  }
}

TEST_CASE("JSON reads the same by the flat scanner, the general parser and in any chunks") {
  Dice dice(2);
  for (uint32_t choices = 0; choices < 1500; ++choices) {
    const size_t dirt = dice.size({0, 3, 30});
    std::vector<std::string> objects(dice.percent(2) ? 700 : 12);
    for (std::string& object : objects) object = random_object(dice, dirt);
    std::string text = dice.percent(50) ? join(objects, dice.pick({"\n", "\r\n", "\n", " "}))
                                        : '[' + join(objects, dice.pick({",", ",\r\n "})) + ']';
    if (choices / 6 % 8 == 7) text = "{\"b\": [1], \"a\": " + text + '}';
    for (size_t damage = dice.size({0, 0, 1, 6}); damage > 0; --damage) {
      text[dice.below(text.size())] = dice.text(1,
                                                "\"\\{}[],:\n\t\xFF"
                                                "0")[0];
    }
    CAPTURE(text);
    require_agreement(decode_json(text, choices, dice.between(1, objects.size() * 4)));
  }
}

TEST_CASE("a CR that is data does not close a quote") {
  const Bytes text("\"a\"\r\r\nb\n");
  std::string_view rest = text.view();
  Arena arena;
  SplitRecord record;
  split_record(rest, {.separator = ",", .quoting = Quoting::within_line, .is_cr_data = true}, arena,
               record);
  CHECK(record.bad_quote);
  CHECK(rest == "b\n");
}

TEST_CASE("a nested name is followed while only the inner keys change") {
  Dice dice(4);
  std::string text;
  for (int row = 0; row < 400; ++row) {
    text += R"({"a":)";
    text += dice.pick({R"({"b":1})", R"({"c":2})", R"({"c":3,"b":4})", R"({"c":5,"b":6,"b":7})",
                       "{}", "8", R"([{"b":9}])"});
    text += "}\n";
  }
  require_agreement(decode_json(text, 0, text.size()));
}

TEST_CASE("a sure record start is a true one, wherever the text is cut") {
  Dice dice(3);
  constexpr size_t reach = 300'000;
  size_t found = 0;
  for (int round = 0; round < 24; ++round) {
    TableLayout layout;
    layout.syntax.separator = dice.pick({",", "\t", " "});
    layout.syntax.escapes = static_cast<Escapes>(dice.below(3));
    layout.syntax.has_text_formulas = layout.syntax.escapes == Escapes::none;
    layout.syntax.is_cr_data = dice.percent(50);
    layout.syntax.comment = dice.pick({"", "", "b"});
    // Long quoted fields hold what look like rows.
    Bytes text;
    while (text.size() < 3 * reach) {
      const std::string rows = random_table(dice, layout.syntax.separator, 3, 2000);
      text.append(dice.percent(30) ? '"' + rows + "\"\n" : rows);
    }
    std::set<size_t> starts{text.size()};
    Arena arena;
    SplitRecord record;
    for (std::string_view rest = text.view(); !rest.empty();) {
      starts.insert(text.size() - rest.size());
      split_record(rest, layout.syntax, arena, record);
    }
    const auto decoder = make_table_decoder(layout);
    for (int cut = 0; cut < 200; ++cut) {
      const size_t from = dice.below(reach);
      const size_t size = dice.below(2 * reach);
      const size_t start = decoder->sure_record_start(text.view().substr(from, size), false);
      if (start == std::string_view::npos) continue;
      REQUIRE(starts.contains(from + start));
      ++found;
    }
  }
  CHECK(found > 1000);
}

TEST_CASE("a line surely starts after a whole line end, and an array's element never") {
  const auto start_in = [](std::string_view head, std::string_view text) {
    return JsonFormat({})
        .open({"", Bytes(head).view()})
        ->sure_record_start(Bytes(text).view(), false);
  };
  CHECK(start_in("{}\n", "1}\n{}\r{") == 6);
  CHECK(start_in("{}\n", "1}\n{}\r") == 3);
  CHECK(start_in("{}\n", "1}") == std::string_view::npos);
  CHECK(start_in("[{},\n{}]", "1},\n{},\n{") == std::string_view::npos);
}
