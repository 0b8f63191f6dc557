#include <doctest/doctest.h>

#include "core/base/bytes.h"
#include "formats/json/block_outline.h"
#include "tests/support/dice.h"

using namespace mrclean;

namespace {

// Strings are full of what would be structure outside them.
std::string random_string(Dice& dice) {
  std::string text = "\"";
  for (size_t count = dice.size({0, 1, 3, 40}); count > 0; --count) {
    text += dice.pick({"a", "some words", "{", "}", "[", "]", ",", "},{", R"(\")", R"(\\)"});
  }
  return text + '"';
}

std::string random_value(Dice& dice, size_t depth) {
  if (depth == 0 || dice.percent(30)) return dice.percent(70) ? random_string(dice) : "17";
  const bool is_object = dice.percent(60);
  std::string text = is_object ? "{" : "[";
  for (size_t count = dice.below(4); count > 0; --count) {
    if (is_object) text += random_string(dice) + ':';
    text += random_value(dice, depth - 1);
    if (count > 1) text += ',';
  }
  return text + (is_object ? '}' : ']');
}

std::string random_records(Dice& dice, RecordEnd record_end) {
  std::string text;
  for (size_t count = dice.size({2, 10, 60}); count > 0; --count) {
    text += random_value(dice, 4);
    text += record_end == RecordEnd::comma ? ",\n" : "\n";
  }
  for (size_t damage = dice.size({0, 0, 0, 1, 5}); damage > 0; --damage) {
    const size_t at = dice.below(text.size());
    text[at] = dice.text(1, "\"\\{}[],")[0];
  }
  return text;
}

// Goes byte by byte, with no masks.
size_t naive_size(std::string_view text, RecordEnd record_end) {
  size_t size = 0;
  size_t depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = byte == '\\' && !is_escaped;
    if (is_in_string) continue;
    if (byte == '{' || byte == '[') ++depth;
    if (byte == ',' && depth == 0 && record_end == RecordEnd::comma) size = at + 1;
    if (byte != '}' && byte != ']') continue;
    if (depth == 0 && record_end == RecordEnd::comma) break;
    if (depth > 0) --depth;
    if (depth == 0 && record_end == RecordEnd::bracket) size = at + 1;
  }
  return size;
}

}  // namespace

TEST_CASE("a block's outline finds the same whole records as a walk, wherever the block is cut") {
  Dice dice(1);
  size_t ends_within_block = 0;
  for (int round = 0; round < 400; ++round) {
    const RecordEnd record_end = round % 2 == 0 ? RecordEnd::comma : RecordEnd::bracket;
    const Bytes records(random_records(dice, record_end));
    for (int cut = 0; cut < 20; ++cut) {
      // The rest of the records are the padding, which must not be heeded.
      const std::string_view text = records.view().substr(0, dice.between(0, records.size()));
      const size_t block_start = dice.between(0, text.size());
      const size_t expected = naive_size(text, record_end);
      CAPTURE(text);
      CAPTURE(block_start);
      REQUIRE(size_of_whole_json_records(text, record_end) == expected);
      const BlockOutline outline(text.substr(block_start));
      REQUIRE(outline.size_of_whole_records(text, record_end) == expected);
      if (expected > block_start) ++ends_within_block;
    }
  }
  CHECK(ends_within_block > 1000);
}
