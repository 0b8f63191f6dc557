#include <fmt/format.h>

#include <map>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/base/characters.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

constexpr std::string_view currencies =
    " $ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₫ ₱ ฿ 元 万元 亿元 美元"
    " r$ us$ a$ c$ hk$ kr kr. rs rs. zł usd eur gbp jpy cny rmb inr chf cad aud brl sek nok dkk ";
constexpr std::string_view measures =
    " % ‰ ° °c °f ℃ ℉ kg g mg lb lbs oz t km m cm mm mi ft in l ml m² ㎡ mph km/h m/s"
    " ms s sec min mins h hr hrs days weeks months years yrs kb mb gb tb k kw kwh w hz mhz ghz px"
    " 万 亿 千 岁 米 克 千克 公斤 斤 吨 公里 平米 平方米 天 个 件 人 次 ";

bool is_among(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != list.npos;
}

// Without signs and spaces, and without a multiplier that stands beside a currency.
std::pair<std::string, std::string> unit_in(const std::string& kind) {
  const auto bare = [](std::string_view text) {
    return loose_name(trim_characters(text, [](char32_t code) {
      return is_white_space(code) ||
             std::u32string_view(U"()+-−").find(code) != std::u32string_view::npos;
    }));
  };
  const size_t parting = kind.find('\0');
  std::pair unit{bare(kind.substr(0, parting)), bare(kind.substr(parting + 1))};
  if (!unit.first.empty() && kind.size() == parting + 2 &&
      std::string_view("kKM").find(kind.back()) != kind.npos)
    unit.second.clear();
  return unit;
}

bool is_known(const std::pair<std::string, std::string>& unit) {
  const auto& [before, after] = unit;
  const std::string head = after.substr(0, after.find('/'));
  return before.empty()
             ? is_among(currencies, head) || is_among(measures, head) || is_among(measures, after)
             : is_among(currencies, before) &&
                   (head.empty() || is_among(currencies, head) || is_among(measures, head));
}

}  // namespace

void find_units(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  std::map<std::pair<std::string, std::string>, Cases> units;
  Cases known;
  for (const auto& [kind, cases] : column.looks.units.all()) {
    // A word after a space is a unit if all values have it.
    const bool is_shared_word = kind.starts_with(std::string("\0 ", 2)) && kind[2] >= 'a' &&
                                kind[2] <= 'z' && cases.count == column.values &&
                                column.distinct >= 5;
    const auto unit = unit_in(kind);
    if (is_known(unit) || is_shared_word) known += cases;
    if (unit != decltype(unit)()) units[unit] += cases;
  }
  const uint64_t plain = column.looks.numbers().count;
  const uint64_t values =
      column.values - column.looks.any_of({Trait::placeholder, Trait::spaced_null}).count;
  // Sizes such as 4K and 5G are a few names.
  if (known.count == 0 || (known.count + plain) * 10 < values * 8 ||
      (column.distinct < 5 && column.values >= 50))
    return;

  const auto [unmarked, own_mark, other_mark, either_mark] = column.looks.amount_fits;
  const auto& [before, after] = units.begin()->first;
  const bool knows_mark = other_mark + column[Trait::other_mark].count == 0 &&
                          (either_mark + column[Trait::either_mark].count == 0 || own_mark > 0 ||
                           context.dialect.is_mark_given || context.dialect.decimal_mark == ',' ||
                           is_among(" $ £ ¥ ￥ us$ usd ", before));
  // Beside 45%, a plain 0.45 is in another unit.
  const bool is_one_unit = units.size() == 1 && (plain == 0 || after != "%");
  const bool may_fail = known.count + plain < column.values || either_mark > 0 || !knows_mark;
  const bool needs_comma = other_mark > 0 && own_mark == 0 && context.dialect.decimal_mark == '.';
  const std::string amount =
      needs_comma ? R"(amount(replace(replace({0}, ".", ""), ",", ".")))" : "amount({0})";
  found.push_back(
      {"units",
       &column,
       known,
       counted(known.count, "number has", "numbers have") +
           (units.size() == 1 ? " a unit" : " units that differ"),
       !is_one_unit                ? "Convert them to one unit first. To take the units off:"
       : knows_mark || needs_comma ? "Take it off:"
                                   : "If a comma parts thousands, take it off:",
       {setting(column, may_fail ? fmt::format("coalesce(try({}), {{0}})", amount) : amount),
        is_one_unit && (knows_mark || (needs_comma && plain == 0))}});
}

}  // namespace mrclean
