// The input is two numbers with a | between them.

#include <array>
#include <compare>

#include "core/collect/sort_key.h"
#include "core/value/number_text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/read_number.h"

namespace mrclean {
namespace {

template <size_t room>
std::string written(char* (*write)(char*, const Decimal&), const Decimal& number) {
  std::array<char, room> out{};
  return {out.data(), write(out.data(), number)};
}

std::string text_of(const Decimal& number) {
  std::string text = written<Decimal::longest_text>(general::write_decimal, number);
  require_same(written<Decimal::longest_text>(write_decimal, number), text);
  return text;
}

std::string key_of(const Decimal& number) {
  std::string key = written<Decimal::longest_key>(general::write_decimal_key, number);
  require_same(written<Decimal::longest_key>(write_decimal_key, number), key);
  require_same(text_of(read_decimal_key(key)), text_of(number));
  return key;
}

Decimal parse(std::string_view padded, char point) {
  Decimal fast;
  Decimal plain;
  const auto outcome = [](NumberStatus status, const Decimal& number) {
    return status == NumberStatus::ok ? text_of(number) : std::string(1, static_cast<char>(status));
  };
  const NumberStatus status = parse_number(padded, point, plain);
  // Grouped digits are worth what they are without their marks.
  std::string bare(padded);
  std::erase_if(bare, [&](char c) {
    return c == other_mark(point) || c == '\'' || c <= ' ' || (c & 0x80) != 0;
  });
  if (Decimal same;
      status == NumberStatus::ok && is_utf8(padded) && padded.find("\u2212") == padded.npos)
    require_same(outcome(parse_decimal(bare, point, same), same), outcome(status, plain));
  require_same(outcome(read_number(padded, point, fast), fast), outcome(status, plain));
  return status == NumberStatus::ok ? fast : Decimal(1);
}

const char* sign_of(std::strong_ordering order) {
  return std::is_eq(order) ? "=" : std::is_lt(order) ? "<" : ">";
}

}  // namespace

void fuzz(std::string_view input) {
  const char point = take_byte(input) % 4 == 0 ? ',' : '.';
  const Bytes padded(input);
  const size_t bar = input.find('|');
  const Decimal a = parse(padded.view().substr(0, bar), point);
  const Decimal b = parse(padded.view().substr(bar + 1), point);
  require_same(text_of(parse(Bytes(text_of(a)).view(), '.')), text_of(a));
  require_same(sign_of(a <=> b), sign_of(general::compare(a, b)));
  require_same(sign_of(key_of(a) <=> key_of(b)), sign_of(a <=> b));

  const auto result = [&](bool (*operation)(const Decimal&, const Decimal&, Decimal&)) {
    Decimal out;
    return operation(a, b, out) ? text_of(out) : "fails";
  };
  require_same(result(add), result(general::add));
  require_same(result(multiply), result(general::multiply));
  // These have no twin, and are here for the sanitizers.
  result(divide);
  result(remainder);
  if (Decimal rounded; round(a, -b.scale, rounded)) text_of(rounded);
}

}  // namespace mrclean
