#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <random>

#include "core/base/arena.h"
#include "core/base/vector/kernels.h"
#include "tests/support/dice.h"

using namespace mrclean;

TEST_CASE("every scanner agrees with the scalar one") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Bytes text;
    const size_t size = random() % 400;
    const size_t alphabet = 1 + random() % 40;
    const size_t step = round % 3 == 0 ? 7 : 1;
    for (size_t i = 0; i < size + 64; ++i)
      text.push_back(static_cast<char>(random() % alphabet * step));
    text.resize(size);
    const auto offsets_by = [&](const Kernels& scan) {
      std::vector<uint64_t> masks(mask_count(size));
      std::vector<Offset> offsets(size + mask_bytes);
      round % 2 == 0 ? scan.match(text.view(), 0, 3, masks.data())
                     : scan.match_with_controls(text.view(), 33, 35, masks.data());
      offsets.resize(scan.offsets(masks, offsets.data()));
      REQUIRE(scan.count(masks) == offsets.size());
      return offsets;
    };
    for (const Kernels& scan : all_kernels().subspan(1)) {
      INFO(std::string(scan.name));
      REQUIRE(offsets_by(scan) == offsets_by(all_kernels().front()));
    }
  }
}

TEST_CASE("every scanner ranks numbers as the scalar one does") {
  std::mt19937_64 random(3);
  for (size_t count = 0; count <= 64; ++count) {
    std::vector<uint64_t> numbers(count + 8);
    for (uint64_t& number : numbers) number = random() & 0xC000000100000003;
    const auto ranks_by = [&](const Kernels& scan) {
      std::vector<uint64_t> ranks(numbers.size());
      scan.ranks(std::span(numbers).first(count), ranks.data());
      ranks.resize(count);
      return ranks;
    };
    for (const Kernels& scan : all_kernels())
      REQUIRE(ranks_by(scan) == ranks_by(all_kernels().front()));
  }
}

TEST_CASE("every reader of numerals agrees with the scalar one") {
  Dice dice(4);
  size_t valid = 0;
  for (int round = 0; round < 10000; ++round) {
    // Short texts are read several at once.
    const size_t longest = round % 2 == 0 ? 8 : 18;
    const std::array<Row, 6> rows{0, 1, 3, 4, 5, 7};
    Arena texts;
    std::array<Field, 8> fields;
    for (Field& field : fields) {
      const std::string text =
          dice.pick({"", "", "-", "+"}) + dice.text(40, "0123456789012345678901234567..,-x");
      field = Field(texts.copy(text).substr(0, dice.below(longest + 1)),
                    dice.percent(30) ? FieldKind::comma_text : FieldKind::text);
    }
    const auto read_by = [&](const Kernels& each) {
      std::array<Numeral, 8> numerals{};
      each.read_numerals(fields.data(), rows, numerals.data());
      std::string all;
      for (const Row row : rows) {
        const auto [digits, places, is_valid, tells_mark] = numerals[row];
        if (is_valid)
          all += fmt::format("{}: {} {} {}; ", fields[row].text(), digits, places, tells_mark);
        valid += is_valid ? 1 : 0;
      }
      return all;
    };
    REQUIRE(read_by(all_kernels().back()) == read_by(all_kernels().front()));
  }
  CHECK(valid > 30000);
}

TEST_CASE("lane searches agree with plain loops") {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    Bytes text;
    for (int i = 0; i < 100; ++i) text.push_back(random() % 30 == 0 ? "x\xE4"[random() % 2] : '7');
    const auto flags = load<Lanes>(text.data()) == 'x';
    REQUIRE(lane_bits(flags) == lane_bits_scalar(flags));
    const std::string_view a = text.view().substr(0, random() % 50);
    const std::string_view b = text.view().substr(50, a.size());
    REQUIRE(is_digits(a) == (!a.empty() && a.find_first_not_of('7') == a.npos));
    REQUIRE(equal_padded(a, b) == (a == b));
    const std::string_view c = text.view().substr(50, random() % 50);
    REQUIRE(less_padded(a, c) == (a < c));
    REQUIRE(starts_with_padded(a, c) == a.starts_with(c));
  }
}
