#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/input/workbook/cell_text.h"
#include "core/input/workbook/xml_scanner.h"
#include "tests/support/dice.h"
#include "tests/support/sheet_twins.h"

using namespace mrclean;

namespace {

std::string random_text(Dice& dice) {
  std::string text;
  for (size_t count = dice.below(4); count > 0; --count) {
    text += dice.pick({"a",
                       "a text that is longer than two lanes of bytes",
                       " ",
                       "\t",
                       "\n",
                       "\r",
                       "\r\n",
                       ",",
                       "\"",
                       "'",
                       ">",
                       "row>",
                       "é",
                       "&amp;",
                       "&lt;",
                       "&#13;",
                       "&#x5317;",
                       "&#128512;",
                       "_x000A_",
                       "<!--</row>-->",
                       "<![CDATA[&]]>"});
  }
  return text;
}

std::string random_cell(Dice& dice) {
  switch (dice.below(5)) {
    case 0:
      return dice.pick(
          {"<c/>", "<c s='1' />", "<c s=\"&#49;\"><v>7</v></c>", "<c\ns=\"1\" ></c >"});
    case 1: return fmt::format("<c t=\"s\"><v>{}</v></c>", dice.below(3));
    case 2:
      return "<c t=\"inlineStr\"><is><t xml:space=\"preserve\">" + random_text(dice) +
             "</t></is></c>";
    case 3: return "<x:c t=\"str\"><x:f>1&lt;2</x:f><x:v>" + random_text(dice) + "</x:v></x:c>";
    default:
      const size_t style = dice.below(6);
      return fmt::format("<c s=\"{}\"><v>{}.25</v></c>", style, dice.below(50'000));
  }
}

std::string random_sheet(Dice& dice) {
  std::string xml = "<worksheet><sheetData>";
  for (size_t rows = dice.size({3, 30, 400}); rows > 0; --rows) {
    xml += dice.pick({"<row>", "<row spans=\"1:3\">", "\r\n <row>", "<row/><row>"});
    for (size_t cells = dice.below(5); cells > 0; --cells) xml += random_cell(dice);
    xml += "</row>";
  }
  return xml + "</sheetData></worksheet>";
}

struct Recorder final : XmlHandler {
  void start(std::string_view name, XmlAttributes attributes) override {
    heard += fmt::format("({}{} ", name, attributes["r"]);
  }
  void end(std::string_view /*name*/) override { heard += ')'; }
  void text(std::string_view piece) override { heard += piece; }

  std::string heard;
};

std::string scanned(std::string_view xml) {
  Bytes padded(xml);
  padded.push_back('\0');
  Recorder recorder;
  const size_t size = XmlScanner().scan_element(padded.view().substr(0, xml.size()), recorder);
  return fmt::format("{}:{}", size, recorder.heard);
}

}  // namespace

TEST_CASE("the XML scanner takes a whole plain element, or nothing") {
  const std::string row = R"(<x:row r="7"><c r="A7" s="1"/><c><v>a&amp;b</v></c></x:row>)";
  CHECK(scanned(row + "<row>") == fmt::format("{}:(row7 (cA7 )(c (v a&b)))", row.size()));
  for (size_t size = 0; size < row.size(); ++size) CHECK(scanned(row.substr(0, size)) == "0:");
  for (const char* other : {"</row>", "<a></b>", "<a><!-- --></a>", "<a>&b;</a>", "<a r='1'/>"}) {
    CHECK(scanned(other) == "0:");
  }
}

TEST_CASE("a sheet reads the same by the scanner as by expat, however its bytes arrive") {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const std::string xml = random_sheet(dice);
    const std::optional<std::string> plain = sheet_text(xml, xml.size(), true);
    REQUIRE(plain.has_value());
    CHECK(sheet_text(xml, dice.size({7, 100, 1000, 1 << 20}), false) == plain);
  }
}

TEST_CASE("a number that is copied as it is stored has the text that rounding would give it") {
  const auto text_of = [](const std::string& stored) {
    Bytes line;
    append_number(Bytes(stored).view(), NumberKind::number, {}, line);
    return std::string(line.view());
  };
  Dice dice(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string stored = dice.pick({"", "-"});
    stored += dice.text(dice.size({1, 1, 2, 8, 15, 16}), "00159");
    if (dice.percent(60)) stored += '.' + dice.text(dice.size({1, 2, 6, 13, 14}), "00159");
    CAPTURE(stored);
    // A number with an exponent is never copied.
    REQUIRE(text_of(stored) == text_of(stored + "E0"));
  }
}
