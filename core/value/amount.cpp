#include "core/value/amount.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/characters.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

constexpr auto multipliers =
    std::to_array<std::pair<std::string_view, int64_t>>({{"k", 1000},
                                                         {"K", 1000},
                                                         {"M", 1'000'000},
                                                         {"千", 1000},
                                                         {"万", 10'000},
                                                         {"亿", 100'000'000}});

// Digits, with whatever may stand between them in a number. Whether they are one is yet to be seen.
size_t size_of_number(std::string_view text) {
  const auto digits_at = [&](size_t at) {
    return static_cast<size_t>(std::find_if_not(text.begin() + at, text.end(), is_digit) -
                               text.begin()) -
           at;
  };
  for (size_t size = digits_at(0);; size += digits_at(size)) {
    std::string_view rest = text.substr(size);
    const char32_t code = rest.empty() ? 0 : take_character(rest);
    const size_t next = text.size() - rest.size();
    const bool is_inner =
        code == '.' || code == ',' || code == '\'' || code == U'’' || is_white_space(code);
    const size_t sign = (code | 0x20) == 'e' && !rest.empty() && is_sign(rest.front());
    if ((!is_inner && (code | 0x20) != 'e') || digits_at(next + sign) == 0) return size;
    size = next + sign;
  }
}

int64_t take_multiplier(std::string_view& text) {
  for (const auto& [sign, factor] : multipliers) {
    if (!text.starts_with(sign) || (text.size() > sign.size() && is_letter(text[sign.size()])))
      continue;
    text.remove_prefix(sign.size());
    return factor;
  }
  return 1;
}

bool is_negative(std::string_view before, std::string_view after) {
  const auto has_minus = [](std::string_view text, bool at_end) {
    return at_end ? text.ends_with('-') || text.ends_with("−")
                  : text.starts_with('-') || text.starts_with("−");
  };
  // 45,- and 500/- are whole amounts.
  const bool is_whole = after.ends_with(",-") || after.ends_with(".-") || after.ends_with("/-");
  const bool is_in_brackets = (before.find('(') != before.npos && after.find(')') != after.npos) ||
                              (before.find("（") != before.npos && after.find("）") != after.npos);
  return is_in_brackets || has_minus(before, false) || has_minus(before, true) ||
         (has_minus(after, true) && !is_whole) || after.starts_with("- ");
}

}  // namespace

Amount find_amount(std::string_view whole) {
  const std::string_view text = trim_white_space(whole);
  auto start = static_cast<size_t>(std::ranges::find_if(text, is_digit) - text.begin());
  if (start == text.size()) return {whole};
  // The point of Rs.50 belongs to the currency.
  if (start > 0 && (text[start - 1] == '.' || text[start - 1] == ',') &&
      (start == 1 || !is_letter(text[start - 2])))
    --start;
  const std::string_view number = text.substr(start, size_of_number(text.substr(start)));
  Amount amount{number, 1, text.substr(0, start), text.substr(start + number.size())};
  if (std::ranges::any_of(amount.after, is_digit)) return {whole};
  std::string_view rest = amount.after;
  amount.factor = take_multiplier(rest);
  if (rest.starts_with("万") || rest.starts_with("亿")) amount.factor *= take_multiplier(rest);
  if (is_negative(amount.before, rest)) amount.factor = -amount.factor;
  return amount;
}

}  // namespace mrclean
