#include "core/value/number_text.h"

#include <algorithm>

#include "core/base/characters.h"
#include "core/base/text.h"
#include "core/value/long_numeral.h"

namespace mrclean {
namespace {

constexpr std::string_view minus_sign = "−";

size_t count_digits(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

// What stands between the groups at the start of `text`, or nothing.
std::string_view group_separator(std::string_view text, char mark) {
  for (const std::string_view each :
       {mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2009", "’"}) {
    if (text.starts_with(each)) return each;
  }
  return {};
}

// Moves the digits before the mark to `plain`. Groups have three digits or, as in India, two before
// the last three.
bool take_groups(std::string_view& text, char mark, std::string& plain) {
  const size_t lead = count_digits(text);
  const std::string_view separator = group_separator(text.substr(lead), mark);
  if (separator.empty()) return true;
  if (lead == 0 || lead > 3 || text.front() == '0') return false;
  size_t groups = 0;  // that were taken
  size_t inner = 0;   // the size of the groups between the first and the last
  size_t size = lead;
  while (text.substr(size).starts_with(separator)) {
    if (groups > 1 && size != inner) return false;
    if (groups > 0) inner = size;
    plain += text.substr(0, size);
    ++groups;
    text.remove_prefix(size + separator.size());
    size = count_digits(text);
    if (size != 2 && size != 3) return false;
  }
  return size == 3 && (inner != 2 || lead <= 2) && text.find_first_of("eE") == text.npos;
}

// 192.168.100.200 is no sign that points part thousands.
bool is_like_address(std::string_view text) {
  if (std::ranges::count(text, '.') != 3) return false;
  return std::ranges::all_of(split(text, '.'), [](const std::string& part) {
    return count_digits(part) == part.size() && (part.size() < 3 || part <= "255");
  });
}

}  // namespace

NumberStatus parse_number(std::string_view text, char mark, Decimal& out) {
  if (!may_begin_number(text)) return NumberStatus::malformed;
  if (const NumberStatus status = parse_decimal(text, mark, out); status != NumberStatus::malformed)
    return status;
  text = trim_white_space(text);
  std::string plain = text.starts_with('-') || text.starts_with(minus_sign) ? "-" : "+";
  if (text.starts_with(minus_sign)) {
    text.remove_prefix(minus_sign.size());
  } else if (!text.empty() && is_sign(text.front())) {
    text.remove_prefix(1);
  }
  if (!take_groups(text, mark, plain)) return NumberStatus::malformed;
  plain += text;
  return parse_decimal(plain, mark, out);
}

Fit fit_of_number(std::string_view text, char mark, bool is_number) {
  const auto are_marks = [](Lanes bytes) { return (bytes == '.') | (bytes == ','); };
  if (!may_begin_number(text) || !holds_any(text, are_marks)) return Fit::plain;
  Decimal other;
  if (is_number) {
    if (const std::optional<Fit> fit = read_long_numeral(text, mark, other)) return *fit;
  } else if (is_like_address(text)) {
    return Fit::plain;
  }
  return fit_of(is_number, parse_number(text, other_mark(mark), other) == NumberStatus::ok);
}

}  // namespace mrclean
