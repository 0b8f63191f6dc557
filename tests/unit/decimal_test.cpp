#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "core/collect/sort_key.h"
#include "core/value/decimal_sum.h"
#include "core/value/long_numeral.h"
#include "core/value/number_text.h"
#include "tests/support/read_number.h"

using namespace mrclean;

namespace {

template <typename Write>
std::string written_by(Write write, size_t room, const Decimal& value) {
  std::vector<char> buffer(room);  // exactly the promised room, for the sanitizer to watch
  return {buffer.data(), write(buffer.data(), value)};
}

std::string text_of(const Decimal& value) {
  return written_by(write_decimal, Decimal::longest_text, value);
}
std::string key_of(const Decimal& value) {
  return written_by(write_decimal_key, Decimal::longest_key, value);
}

std::string reading_of(const std::string& text, char point = '.') {
  const Bytes padded(text + "77.7777777777777777");
  Decimal value;
  switch (parse_decimal(padded.view().substr(0, text.size()), point, value)) {
    case NumberStatus::ok: return text_of(value);
    case NumberStatus::too_large: return "too large";
    default: return "malformed";
  }
}

Decimal number(const std::string& text) {
  Decimal value;
  REQUIRE(parse_decimal(Bytes(text).view(), '.', value) == NumberStatus::ok);
  return value;
}

using Arithmetic = bool (*)(const Decimal&, const Decimal&, Decimal&);

std::string result_of(Arithmetic compute, const Decimal& a, const Decimal& b) {
  Decimal result;
  return compute(a, b, result) ? text_of(result) : "fails";
}
std::string result_of(Arithmetic compute, const std::string& a, const std::string& b) {
  return result_of(compute, number(a), number(b));
}

// Mostly short and near in scale, but with every size and scale among them.
Decimal random_decimal(std::mt19937_64& random) {
  const size_t most = std::array<size_t, 4>{3, 10, 19, Decimal::most_digits}[random() % 4];
  Int128 mantissa = 0;
  for (size_t digits = random() % (most + 1); digits > 0; --digits) {
    mantissa = mantissa * 10 + (random() % 4 == 0 ? 0 : random() % 10);
  }
  const auto scale = static_cast<int>(random() % 8 != 0 ? random() % 10 : random() % 160 - 80);
  return {random() % 2 == 0 ? mantissa : -mantissa, scale};
}

DecimalSum sum_of(const std::vector<std::string>& terms) {
  DecimalSum sum;
  for (const std::string& term : terms) sum.add(number(term));
  return sum;
}
std::string total_of(const DecimalSum& sum) {
  Decimal total;
  return sum.total(total) ? text_of(total) : "fails";
}
std::string mean_of(const std::vector<std::string>& terms) {
  Decimal mean;
  return sum_of(terms).mean(terms.size(), mean) ? text_of(mean) : "fails";
}

const std::string nines(Decimal::most_digits, '9');

}  // namespace

TEST_CASE("decimals are read in every spelling and written in one") {
  for (const auto& [text, plain] : std::vector<std::pair<std::string, std::string>>{
           {"0", "0"},
           {"-0.00", "0"},
           {"0e999999999999999999999", "0"},
           {"010", "10"},
           {"+39.20", "39.2"},
           {".5", "0.5"},
           {"-5.", "-5"},
           {" \t12 ", "12"},
           {"1E5", "100000"},
           {"-1.5e-3", "-0.0015"},
           {"-73.98191841", "-73.98191841"},
           {"1234567890123456", "1234567890123456"},
           {"123456789.5", "123456789.5"},
           {nines, nines},
           {"1e400", "1" + std::string(400, '0')},
           {"-" + nines + "e400", "-" + nines + std::string(400, '0')},
           {std::string(99, '0') + "1." + std::string(99, '0'), "1"}}) {
    CHECK(reading_of(text) == plain);
  }
  for (const char* text :
       {"",      " ",   "-",  "+",   ".",   "-.",    "1.2.3", "1e",  "e5",  "1e+",
        "1e1.5", "--1", "1-", "- 1", "1 2", "1,000", "0x10",  "inf", "nan", "１"}) {
    CHECK_MESSAGE(reading_of(text) == "malformed", text);
  }
  for (const std::string& text : {nines + "9", "0." + nines + "9", std::string("1e401"),
                                  std::string("1e-401"), std::string("1e99999999999999999999")}) {
    CHECK(reading_of(text) == "too large");
  }
  CHECK(reading_of("12,5", ',') == "12.5");
  CHECK(reading_of("1.234", ',') == "malformed");
}

TEST_CASE("the short decimal parser agrees with the general one") {
  std::mt19937 random(1);
  for (int round = 0; round < 100000; ++round) {
    Bytes text;
    for (int i = 0; i < 40; ++i) {
      text.push_back(random() % 6 != 0 ? "0123456789"[random() % 10]
                                       : "....,-+e /:\xB1"[random() % 12]);
    }
    if (random() % 3 == 0) text.data()[0] = '-';
    text.resize(random() % 20);
    const char point = random() % 4 == 0 ? ',' : '.';
    Decimal fast;
    Decimal plain;
    const NumberStatus status = parse_number(text.view(), point, plain);
    REQUIRE(read_number(text.view(), point, fast) == status);
    if (status == NumberStatus::ok) REQUIRE(text_of(fast) == text_of(plain));
  }
}

TEST_CASE("long and grouped numerals are read as the general parser reads them") {
  std::mt19937 random(3);
  int taken = 0;
  for (int round = 0; round < 100000; ++round) {
    const auto digits = [&](size_t count) {
      std::string text;
      while (text.size() < count) text += "0123456789"[random() % 10];
      return text;
    };
    const char mark = random() % 4 == 0 ? ',' : '.';
    std::string text = random() % 3 == 0 ? "-" : "";
    text += digits(random() % 2 == 0 ? 1 + random() % 3 : random() % 22);
    for (size_t groups = random() % 2 * (random() % 6); groups > 0; --groups)
      text += other_mark(mark) + digits(3);
    if (random() % 2 == 0) text += mark + digits(random() % 2 == 0 ? 3 : random() % 22);
    if (random() % 4 == 0) text.insert(random() % (text.size() + 1), 1, ".,-0e "[random() % 6]);
    const Bytes padded(text + ",123");
    Decimal fast;
    const std::optional<Fit> fit =
        read_long_numeral(padded.view().substr(0, text.size()), mark, fast);
    if (!fit) continue;
    ++taken;
    CAPTURE(text);
    Decimal plain;
    REQUIRE(parse_number(text, mark, plain) == NumberStatus::ok);
    REQUIRE(text_of(fast) == text_of(plain));
    const bool fits_other = parse_number(text, other_mark(mark), plain) == NumberStatus::ok;
    const bool has_mark = text.find_first_of(".,") != text.npos;
    REQUIRE(fit == (has_mark ? fit_of(true, fits_other) : Fit::plain));
  }
  CHECK(taken > 30000);
}

TEST_CASE("fast decimal arithmetic and writing agree with their twins") {
  std::mt19937_64 random(2);
  for (int round = 0; round < 30000; ++round) {
    const Decimal a = random_decimal(random);
    const Decimal b = random_decimal(random);
    REQUIRE(text_of(a) == written_by(general::write_decimal, Decimal::longest_text, a));
    REQUIRE(key_of(a) == written_by(general::write_decimal_key, Decimal::longest_key, a));
    REQUIRE(text_of(number(text_of(a))) == text_of(a));
    REQUIRE(((a <=> b) == general::compare(a, b)));
    REQUIRE(result_of(add, a, b) == result_of(general::add, a, b));
    REQUIRE(result_of(multiply, a, b) == result_of(general::multiply, a, b));
  }
}

TEST_CASE("decimal keys order as the numbers do, and none begins another") {
  std::mt19937_64 random(3);
  std::vector<Decimal> numbers = {number("1.50"), number("1.5"), number("1e400"),
                                  number("-1e-400")};
  for (int i = 0; i < 20000; ++i) numbers.push_back(random_decimal(random));
  std::ranges::sort(numbers);
  for (size_t i = 1; i < numbers.size(); ++i) {
    const std::string before = key_of(numbers[i - 1]);
    const std::string after = key_of(numbers[i]);
    REQUIRE(((before <=> after) == (numbers[i - 1] <=> numbers[i])));
    REQUIRE(after.starts_with(before) == (after == before));
  }
}

TEST_CASE("a decimal is read back from its key") {
  for (const char* text : {"0", "1", "-1", "0.5", "-120.05", "1e59", "1e60", "-1e61", "1e-61",
                           "-1e-62", "7e399", "-7e-400", "123456789012345678901234567890.123456"}) {
    Decimal number;
    REQUIRE(parse_decimal(text, '.', number) == NumberStatus::ok);
    CHECK(text_of(read_decimal_key(key_of(number))) == text_of(number));
  }
}

TEST_CASE("decimal arithmetic is exact, or fails") {
  CHECK(result_of(subtract, "0.3", "0.1") == "0.2");
  CHECK(result_of(subtract, "9000000000000000000", "-9000000000000000000") ==
        "18000000000000000000");
  CHECK(result_of(add, nines, "1") == "1" + std::string(36, '0'));
  CHECK(result_of(add, nines, "2") == "fails");
  CHECK(result_of(add, "1e40", "1") == "fails");
  CHECK(result_of(add, "5e400", "5e400") == "fails");
  CHECK(result_of(add, "1e-300", "0") == text_of(number("1e-300")));
  CHECK(result_of(multiply, "12.50", "-3") == "-37.5");
  CHECK(result_of(multiply, nines, "3") == "fails");
  CHECK(result_of(multiply, "1e300", "1e300") == "fails");
  // 2^64 times 5^50 has more digits than fit, but most are zeros.
  CHECK(result_of(multiply, "18446744073709551616", "88817841970012523233890533447265625") ==
        "16384" + std::string(50, '0'));
  CHECK(result_of(remainder, "-7.5", "2") == "-1.5");
  CHECK(result_of(remainder, "1e100", "7") == "4");
  CHECK(result_of(remainder, "0.5", "1e100") == "0.5");
  CHECK(result_of(remainder, "1", "0") == "fails");
}

TEST_CASE("a quotient is rounded half to even at twelve places, or at nine digits") {
  CHECK(result_of(divide, "-2", "3") == "-0.666666666667");
  CHECK(result_of(divide, "0.3", "0.1") == "3");
  CHECK(result_of(divide, "1.0000000000025", "1") == "1.000000000002");
  CHECK(result_of(divide, "1", "3000") == "0.000333333333");
  CHECK(result_of(divide, "-2", "30000") == "-0.0000666666667");
  CHECK(result_of(divide, "9.99999996e-5", "1") == "0.0000999999996");
  CHECK(result_of(divide, "1.000000004e-4", "1") == "0.0001");
  CHECK(result_of(divide, "1e-12", "2") == "0.0000000000005");
  CHECK(result_of(divide, "1.000000015e-20", "1") == text_of(number("1.00000002e-20")));
  CHECK(result_of(divide, "1e-99", "3") == text_of(number("3.33333333e-100")));
  CHECK(result_of(divide, "1e-398", "3") == text_of(number("33e-400")));
  CHECK(result_of(divide, "1e-400", "1e400") == "0");
  CHECK(result_of(divide, "0", "7") == "0");
  CHECK(result_of(divide, nines, "9") == std::string(36, '1'));
  CHECK(result_of(divide, "1e35", nines) == "0.1");
  CHECK(result_of(divide, "1e30", "3") == "fails");
  CHECK(result_of(divide, "1", "0.0") == "fails");
}

TEST_CASE("round goes half away from zero") {
  const auto rounded = [](const std::string& text, int64_t places) {
    Decimal result;
    return round(number(text), places, result) ? text_of(result) : "fails";
  };
  CHECK(rounded("2.5", 0) == "3");
  CHECK(rounded("-1.005", 2) == "-1.01");
  CHECK(rounded("1249", -2) == "1200");
  CHECK(rounded("0." + nines, 0) == "1");
  CHECK(rounded("1.5", INT64_MAX) == "1.5");
  CHECK(rounded("1.5", INT64_MIN) == "0");
  CHECK(rounded("9e400", -401) == "fails");
}

TEST_CASE("a sum and a mean are rounded once") {
  CHECK(total_of(sum_of({})) == "0");
  CHECK(total_of(sum_of({"0.1", "0.25", "-3"})) == "-2.65");
  CHECK(total_of(sum_of({nines, nines, "-" + nines})) == nines);
  CHECK(total_of(sum_of({nines, nines})) == "2" + std::string(36, '0'));
  CHECK(total_of(sum_of({"1e100", "1", "-1e100"})) == "1");
  CHECK(total_of(sum_of({"1", "5e-36"})) == "1");
  CHECK(total_of(sum_of({"-1", "-5e-36", "-1e-400"})) == "-1." + std::string(34, '0') + "1");
  CHECK(total_of(sum_of({nines + "e400", "1e-400", "-1e400"})) ==
        text_of(number(std::string(35, '9') + "8e400")));
  CHECK(total_of(sum_of({nines + "e400", nines + "e400"})) == "fails");
  CHECK(mean_of({"1e300", "2e-30", "-1e300"}) == text_of(number("6.66666667e-31")));
  CHECK(mean_of({"1e30", "0", "0"}) == std::string(30, '3') + ".333333");
  CHECK(mean_of({nines + "e400", "1e-400"}) == "fails");
  CHECK(mean_of({"1", "1", "0"}) == "0.666666666667");
  CHECK(mean_of({nines, nines}) == nines);
  CHECK(mean_of({"-2000000", "-5.551115123125783e-17", "0"}) == "-666666.666666666667");
  CHECK(mean_of({"2000000.000000000001", "1e-40"}) == "1000000.000000000001");
}

TEST_CASE("a sum does not depend on the order of its terms") {
  std::mt19937_64 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::vector<Decimal> terms(1 + random() % 6);
    DecimalSum whole;
    Decimal chained;
    bool chain_fits = true;
    for (Decimal& term : terms) {
      term = random_decimal(random);
      whole.add(term);
      chain_fits = chain_fits && std::abs(term.scale) < 10 && add(chained, term, chained);
    }
    if (chain_fits) REQUIRE(total_of(whole) == text_of(chained));
    std::ranges::shuffle(terms, random);
    Arena arena;
    CompactSum compact;
    for (const Decimal& term : terms) compact.add(term, arena);
    REQUIRE(total_of(compact.whole()) == total_of(whole));
    std::array<DecimalSum, 2> parts;
    for (const Decimal& term : terms) parts[random() % 2].add(term);
    parts[0].merge(parts[1]);
    REQUIRE(total_of(parts[0]) == total_of(whole));
    std::array<char, DecimalSum::longest_saved> saved{};
    const char* end = whole.save(saved.data());
    const char* next = saved.data();
    REQUIRE(total_of(DecimalSum::restore(next)) == total_of(whole));
    REQUIRE(next == end);
    for (const Decimal& term : std::span(terms).subspan(1)) whole.add(-term);
    REQUIRE(total_of(whole) == text_of(terms.front()));
  }
}
