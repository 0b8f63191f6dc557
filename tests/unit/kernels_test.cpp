#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <random>

#include "core/base/arena.h"
#include "core/base/vector/kernels.h"
#include "core/value/decimal.h"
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

TEST_CASE("every scanner clears what is within quotes as the scalar one does") {
  using Masks = std::array<uint64_t, 3 * quote_mask_step>;
  std::mt19937_64 random(4);
  for (int round = 0; round < 2000; ++round) {
    const size_t count = 1 + random() % Masks().size();
    Masks quotes;
    Masks stops;
    Masks ends;
    for (size_t i = 0; i < quotes.size(); ++i) {
      quotes[i] = random();
      for (int halving = round % 9; halving > 0; --halving) quotes[i] &= random();
      stops[i] = round % 2 == 0 ? ~quotes[i] : ~quotes[i] & random();
      ends[i] = round % 5 == 0 ? 0 : stops[i] & random();
    }
    // A vector would find no stop after a quote that closes the very last mask.
    quotes[count - 1] &= UINT64_MAX >> 1;
    const auto result_of = [&](const Kernels& scan) {
      std::array<Masks, 5> all{quotes, stops, ends};
      const QuoteFindings found = scan.clear_quoted(
          {count, all[0].data(), all[1].data(), all[2].data(), all[3].data(), all[4].data()});
      std::vector<uint64_t> result{found.has_doubled_quotes, found.has_inner_ends,
                                   found.has_strays};
      for (const Masks& masks : all)
        result.insert(result.end(), masks.begin(), masks.begin() + count);
      return result;
    };
    for (const Kernels& scan : all_kernels().subspan(1)) {
      INFO(std::string(scan.name));
      REQUIRE(result_of(scan) == result_of(all_kernels().front()));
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
    const std::array<Row, 6> all_rows{0, 1, 3, 4, 5, 7};
    const Rows rows = Rows(all_rows).last(dice.below(all_rows.size() + 1));
    Arena texts;
    std::array<Field, 8> fields;
    for (Field& field : fields) {
      const std::string text =
          dice.pick({"", "", "-", "+"}) + dice.text(40, "0123456789012345678901234567..,-x");
      field = Field(texts.copy(text).substr(0, dice.below(longest + 1)),
                    static_cast<FieldKind>(dice.percent(50) ? 0 : dice.below(5)));
    }
    const auto read_by = [&](const Kernels& each) {
      std::array<Number, 8> numbers{};
      std::string all = std::to_string(each.read_numerals(fields.data(), rows, numbers.data()));
      for (const Row row : rows) {
        const auto& [number, null] = numbers[row];
        if (!null)
          all += fmt::format("; {}: {} {}", fields[row].text(), number.mantissa, number.scale);
        valid += null ? 0 : 1;
      }
      return all;
    };
    REQUIRE(read_by(all_kernels().back()) == read_by(all_kernels().front()));
  }
  CHECK(valid > 15000);
}

TEST_CASE("numerals are written as the general code writes them, or left to it") {
  Dice dice(5);
  const Kernels& fastest = all_kernels().back();
  for (int round = 0; round < 20000; ++round) {
    const std::array<Row, 7> all_rows{0, 1, 2, 4, 5, 6, 7};
    const Rows rows = Rows(all_rows).last(dice.below(all_rows.size() + 1));
    std::array<Number, 8> numbers;
    for (Number& number : numbers) {
      Int128 digits = 0;
      for (const char digit : dice.text(dice.percent(90) ? 9 : 22, "0000123456789999"))
        digits = digits * 10 + (digit - '0');
      // Only the upper word, or the top bit of the lower, tells that these are long.
      if (dice.percent(3)) digits += Int128{1} << (63 + dice.below(2));
      number = {{dice.percent(50) ? -digits : digits, static_cast<int32_t>(dice.below(11)) - 1},
                dice.percent(5)};
    }
    std::vector<char> room((rows.size() + 3) * lane_count);
    std::array<Field, 8> fields;
    fastest.write_numerals(numbers.data(), rows, fields.data(), room.data());
    for (const Row row : rows) {
      const auto& [number, null] = numbers[row];
      const bool is_short = !null && abs(number).mantissa < 10'000'000 && number.scale >= 0 &&
                            number.scale < 8 && fastest.name.starts_with("avx");
      if (fields[row].kind == FieldKind::null && !is_short) continue;
      std::array<char, Decimal::longest_text> text{};
      REQUIRE_FALSE(null);
      REQUIRE(fields[row].kind == FieldKind::computed);
      REQUIRE(fields[row].text() ==
              std::string_view(text.data(), general::write_decimal(text.data(), number)));
    }
  }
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
    for (char& byte : std::span(text.data(), text.size())) {
      if (byte == '7') byte = " \t"[random() % 2];
    }
    REQUIRE(trim_padded(a) == trim(a));
    REQUIRE(trim_padded(a).data() == trim(a).data());
  }
}
