#include "core/value/amount.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/characters.h"
#include "core/base/text.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

// A multiplier that could as well be a unit, as in 5 m or 300 K, needs a currency sign.
enum class Needs : uint8_t { nothing, currency_after_space, currency };

struct Multiplier {
  std::string_view sign;
  int64_t factor;
  Needs needs = Needs::nothing;
};

constexpr int64_t thousand = 1000;
constexpr int64_t million = thousand * thousand;
constexpr int64_t billion = thousand * million;
constexpr int64_t trillion = thousand * billion;
constexpr int64_t wan = 10'000;
constexpr int64_t yi = wan * wan;

// These match in any case, and also in the plural.
constexpr auto multiplier_words = std::to_array<Multiplier>({{"thousand", thousand},
                                                             {"million", million},
                                                             {"billion", billion},
                                                             {"trillion", trillion},
                                                             {"bn", billion},
                                                             {"mln", million},
                                                             {"bln", billion},
                                                             {"mio", million},
                                                             {"mrd", billion},
                                                             {"lakh", 100 * thousand},
                                                             {"crore", 10 * million}});

// A longer sign stands before one that it begins with.
constexpr auto multiplier_signs = std::to_array<Multiplier>({
    {"k", thousand, Needs::currency_after_space},
    {"K", thousand, Needs::currency_after_space},
    {"MM", million, Needs::currency},
    {"mn", million, Needs::currency},
    {"tn", trillion, Needs::currency},
    {"M", million, Needs::currency_after_space},
    {"m", million, Needs::currency},
    {"b", billion, Needs::currency},
    {"B", billion, Needs::currency},
    {"T", trillion, Needs::currency},
    {"十万", 10 * wan},
    {"百万", 100 * wan},
    {"千万", 1000 * wan},
    {"十亿", 10 * yi},
    {"百亿", 100 * yi},
    {"千亿", 1000 * yi},
    {"万亿", yi * 10'000},
    {"千", thousand, Needs::currency_after_space},
    {"万", wan},
    {"亿", yi},
});

bool may_begin_multiplier(char byte) {
  static constexpr auto leads = [] {
    std::array<bool, 256> all{};
    for (const Multiplier& each : multiplier_signs) all[static_cast<uint8_t>(each.sign[0])] = true;
    return all;
  }();
  return is_letter(byte) || leads[static_cast<uint8_t>(byte)];
}

// The digits that begin padded text, with the points and commas that stand before a digit.
size_t size_of_digits_and_marks(std::string_view text) {
  for (size_t at = 0;; at += lane_count) {
    const auto bytes = load<Lanes>(text.data() + at);
    const auto following = load<Lanes>(text.data() + at + 1);
    const LaneFlags are_inner = ((bytes == '.') | (bytes == ',')) & (following - '0' <= 9);
    const size_t size = at + std::countr_one(lane_bits((bytes - '0' <= 9) | are_inner));
    // The digit after a last mark is only padding.
    if (size >= text.size()) return text.size() - (!text.empty() && !is_digit(text.back()));
    if (size < at + lane_count) return size;
  }
}

// Digits, with whatever may stand between them in a number. Whether they are one is yet to be seen.
size_t size_of_number(std::string_view text) {
  size_t size = size_of_digits_and_marks(text);
  while (size < text.size()) {
    std::string_view rest = text.substr(size);
    const char32_t code = take_character(rest);
    const bool is_exponent = code == 'e' || code == 'E';
    if (is_exponent && !rest.empty() && is_sign(rest.front())) rest.remove_prefix(1);
    const bool is_inner = is_exponent || code == '\'' || code == U'’' || is_white_space(code);
    if (!is_inner || rest.empty() || !is_digit(rest.front())) break;
    size = text.size() - rest.size() + size_of_digits_and_marks(rest);
  }
  return size;
}

bool has_currency_sign(std::string_view text) {
  while (!text.empty()) {
    const auto code = static_cast<int32_t>(take_character(text));
    if (utf8proc_category(code) == UTF8PROC_CATEGORY_SC) return true;
  }
  return false;
}

// Whether what stands before `rest` is only the start of a unit, such as km or m².
bool continues_unit(std::string_view rest) {
  return !rest.empty() && (is_letter(rest[0]) || rest.starts_with("²") || rest.starts_with("³"));
}

// Takes a multiplier off the text that follows the number, and returns its factor, or else 1.
int64_t take_multiplier(std::string_view& after, std::string_view whole) {
  const std::string_view text = trim_white_space(after);
  if (text.empty() || !may_begin_multiplier(text.front())) return 1;
  const bool follows_space = text.size() < after.size();
  for (const Multiplier& word : multiplier_words) {
    if (!std::ranges::equal(text.substr(0, word.sign.size()), word.sign, {}, to_lower)) continue;
    std::string_view rest = text.substr(word.sign.size());
    if (rest.starts_with('s')) rest.remove_prefix(1);
    if (continues_unit(rest)) continue;
    after = rest;
    return word.factor;
  }
  for (const auto& [sign, factor, needs] : multiplier_signs) {
    if (!text.starts_with(sign) || continues_unit(text.substr(sign.size()))) continue;
    const bool needs_currency =
        needs == Needs::currency || (needs == Needs::currency_after_space && follows_space);
    if (needs_currency && !has_currency_sign(whole)) continue;
    after = text.substr(sign.size());
    return factor;
  }
  return 1;
}

bool is_dash(char32_t code) {
  if (code < 0x80) return code == '-';
  // The wave dashes stand for "about" or "up to".
  if (code == U'〜' || code == U'〰') return false;
  return code == U'−' || utf8proc_category(static_cast<int32_t>(code)) == UTF8PROC_CATEGORY_PD;
}

// Each of these takes a dash off one end of the text, if one is there.
bool take_first_dash(std::string_view& text) {
  std::string_view rest = text;
  if (rest.empty() || !is_dash(take_character(rest))) return false;
  text = rest;
  return true;
}

bool take_last_dash(std::string_view& text) {
  if (text.empty()) return false;
  const size_t start = start_of_last_character(text);
  std::string_view last = text.substr(start);
  if (!take_first_dash(last)) return false;
  text = text.substr(0, start);
  return true;
}

bool is_negative(std::string_view before, std::string_view after) {
  if (before == "$" && after.empty()) return false;  // the commonest amounts need no search
  const bool is_in_brackets = (after.find(')') != after.npos && before.find('(') != before.npos) ||
                              (after.find("）") != after.npos && before.find("（") != before.npos);
  if (is_in_brackets || take_first_dash(before) || take_last_dash(before)) return true;
  if (take_last_dash(after)) {
    // 45,- and 500/- are whole amounts.
    return !after.ends_with(',') && !after.ends_with('.') && !after.ends_with('/');
  }
  return take_first_dash(after) && after.starts_with(' ');
}

}  // namespace

[[gnu::flatten]] Amount find_amount(std::string_view whole) {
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
  amount.factor = take_multiplier(rest, text);
  if (is_negative(amount.before, rest)) amount.factor = -amount.factor;
  return amount;
}

}  // namespace mrclean
