#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/spellings.h"
#include "core/base/characters.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"
#include "core/regex/regex.h"

// Numbers with a currency or a unit, and the other values among them.

namespace mrclean {
namespace {

// Each list has its words in lower case, with a space on both sides of each.
constexpr std::string_view currency_signs =
    " $ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₫ ₱ ฿ 元 r$ us$ a$ c$ hk$ ";
constexpr std::string_view currency_words =
    " 万元 亿元 美元 kr kr. rs rs. zł usd eur gbp jpy cny rmb inr chf cad aud brl sek nok dkk ";
// Where these are used, a comma parts thousands.
constexpr std::string_view currencies_with_point = " $ £ ¥ ￥ us$ usd ";
constexpr std::string_view multiplying_letters = " k m b ";
constexpr std::string_view multiplying_words = " thousand million billion bn ";
constexpr std::string_view units_of_measure =
    " % ‰ ° °c °f ℃ ℉ kg g mg lb lbs oz t km m cm mm mi ft in l ml m² ㎡ mph km/h m/s"
    " ms s sec min mins h hr hrs days weeks months years yrs kb mb gb tb k kw kwh w hz mhz ghz px"
    " 万 亿 千 岁 米 克 千克 公斤 斤 吨 公里 平米 平方米 天 个 件 人 次 ";

bool is_among(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

bool is_currency(const std::string& word) {
  return is_among(currency_signs, word) || is_among(currency_words, word);
}

// What stands on each side of a number.
struct Unit {
  std::string before;
  std::string after;

  auto operator<=>(const Unit&) const = default;
};

// `key` is one of FormatCounts::units.
Unit as_written(const std::string& key) {
  const size_t number = key.find(FormatCounts::number_in_unit);
  return {key.substr(0, number), key.substr(number + 1)};
}

std::string without_marks(std::string_view text, std::u32string_view marks) {
  return loose_name(trim_characters(text, [&](char32_t code) {
    return is_white_space(code) || marks.find(code) != std::u32string_view::npos;
  }));
}

// Gives the unit without signs and spaces, and without a multiplier that stands beside a currency.
// A sign after the number stays, since $5+ says more than $5.
Unit bare_unit(const Unit& written) {
  Unit unit{without_marks(written.before, U"(+-−"), without_marks(written.after, U")")};
  const bool is_attached = !written.after.starts_with(' ');
  const bool is_multiplier = is_among(multiplying_words, unit.after) ||
                             (is_attached && is_among(multiplying_letters, unit.after));
  if (!unit.before.empty() && is_multiplier) unit.after.clear();
  return unit;
}

bool is_known(const Unit& unit) {
  const std::string head = unit.after.substr(0, unit.after.find('/'));
  const bool is_known_after = is_currency(head) || is_among(units_of_measure, head);
  if (unit.before.empty()) return is_known_after || is_among(units_of_measure, unit.after);
  return is_currency(unit.before) && (head.empty() || is_known_after);
}

// Whether a value only looks like an amount: rs1001 names a gene's variant, and 1990s a decade.
bool is_name(const Unit& written, std::string_view sample) {
  constexpr size_t decade_size = sizeof "1990s" - 1;
  return written.before == "rs" ||
         (written.after == "s" && sample.size() == decade_size && sample.ends_with("0s"));
}

// The column's values that are one number with a unit.
struct Amounts {
  std::string pattern() const { return "^(" + join(patterns, "|") + ")$"; }

  Cases known;
  std::map<Unit, Cases> units;        // all such values, whether their unit is known or not
  std::vector<std::string> patterns;  // a regular expression for each known unit
};

Amounts amounts_in(const ColumnProfile& column) {
  constexpr uint64_t least_distinct = 5;
  Amounts amounts;
  for (const auto& [key, cases] : column.formats.units.all()) {
    const Unit written = as_written(key);
    const Unit unit = bare_unit(written);
    if (unit != Unit()) amounts.units[unit] += cases;
    // A word after a space is a unit if all values have it.
    const bool is_shared_word = written.before.empty() && written.after.starts_with(' ') &&
                                is_small_letter(written.after[1]) && cases.count == column.values &&
                                column.distinct >= least_distinct;
    if (!is_shared_word && (!is_known(unit) || is_name(written, cases.sample))) continue;
    amounts.known += cases;
    amounts.patterns.push_back(expr::regex_for(written.before) + R"([\d.,'’\pZ]+)" +
                               expr::regex_for(written.after));
  }
  return amounts;
}

// Gives the sign of the one currency that all the amounts are in, or nothing.
std::string only_currency_sign(const Amounts& amounts) {
  std::string sign;
  for (const auto& [unit, cases] : amounts.units) {
    const std::string whole = unit.before + unit.after;
    if (!is_among(currency_signs, whole) || (!sign.empty() && whole != sign)) return "";
    sign = whole;
  }
  return sign;
}

// A sign such as us$ was put into lower case.
std::string pattern_for_sign(const std::string& sign) {
  return (is_letter(sign.front()) ? "(?i)" : "") + expr::regex_for(sign);
}

// How to read the amounts, so that no guess at their decimal mark is left to the job.
struct AmountReading {
  std::string expression;
  bool is_sure;  // whether the decimal mark is known
};

AmountReading reading_of(const ColumnProfile& column, const Unit& unit, const Dialect& dialect) {
  const auto [unmarked, only_point, only_comma, either] = column.formats.amount_fits;
  const std::string name = reference_to(column);
  const bool is_read_with_comma = column.formats.is_read_with_comma;
  const std::string as_read = fmt::format("amount({})", name);
  if (only_point + only_comma + either == 0) return {as_read, true};
  if (only_point > 0 && (only_comma > 0 || is_read_with_comma)) return {as_read, false};

  const bool is_shown = only_point + only_comma > 0 || dialect.is_mark_given ||
                        (is_among(currencies_with_point, unit.before) && !is_read_with_comma);
  if (only_comma > 0 || is_read_with_comma)
    return {fmt::format(R"(amount(replace(replace({}, ".", ""), ",", ".")))", name), is_shown};
  return {either == 0 ? as_read : fmt::format(R"(amount(replace({}, ",", "")))", name), is_shown};
}

// Gives the first of the values that are no amount. Their count is not exact, since it may rest on
// one sample of each shape.
Cases strays_among(const ColumnProfile& column, const Regex& amount) {
  const FormatCounts& formats = column.formats;
  Cases strays = column[Trait::container] + formats.times();
  for (const auto& [key, cases] : formats.sampled_texts().all()) {
    if (!amount.find(Bytes(trim_white_space(cases.sample)).view(), 0, {})) strays += cases;
  }
  return strays;
}

void find_strays(const ColumnProfile& column, const Amounts& amounts, Findings& found) {
  const std::string pattern = amounts.pattern();
  Cases strays = strays_among(column, Regex(pattern));
  if (strays.count == 0) return;
  strays.count = column.formats.any_of({Trait::container, Trait::text}).count +
                 column.formats.times().count - amounts.known.count;
  if (strays.count == 0) return;
  std::vector<std::string> keeps = tests_for_no_value(column);
  keeps.push_back(matching(column, R"(^[-+]?[\d.,]+$)"));
  keeps.push_back(matching(column, pattern));
  found.push_back(
      {.kind = "misfits",
       .column = &column,
       .where = strays,
       .what = counted(strays.count, "value is", "values are") + " not like {}",
       .advice = "To clear them:",
       .mend = {.line = setting(column, fmt::format("if({}, {}, null)", join(keeps, " or "),
                                                    reference_to(column))),
                .phase = Mend::Phase::rows},
       .example = amounts.known.sample});
}

}  // namespace

void find_units(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  constexpr uint64_t least_percent = 60;
  constexpr uint64_t few_names = 5;
  constexpr uint64_t many_values = 50;
  const Amounts amounts = amounts_in(column);
  const Cases& known = amounts.known;
  const uint64_t numbers = known.count + column.formats.numbers().count;
  // A few values such as 4K and 5G, each seen many times, are names.
  const bool are_names = column.distinct < few_names && column.values >= many_values;
  if (known.count == 0 || are_names ||
      !reaches_percent(numbers, column.real_values(), least_percent))
    return;

  const std::string sign = only_currency_sign(amounts);
  const bool is_one_unit = amounts.units.size() == 1 || !sign.empty();
  const AmountReading reading = reading_of(column, amounts.units.begin()->first, context.dialect);
  const std::string pattern = sign.empty() ? amounts.pattern() : pattern_for_sign(sign);
  const std::string value =
      fmt::format("coalesce(try({}), {})", reading.expression, reference_to(column));
  const bool is_live = !sign.empty() && reading.is_sure;

  std::string advice = is_live ? "Take it off:" : "To take it off:";
  if (!reading.is_sure) advice = "Check the decimal mark. To take it off:";
  if (!is_one_unit) advice = "Convert them to one unit first. To take the units off:";
  found.push_back({.kind = "units",
                   .column = &column,
                   .where = known,
                   .what = counted(known.count, "number has", "numbers have") +
                           (is_one_unit ? " a unit" : " units that differ"),
                   .advice = advice,
                   .mend = {.line = setting_where(column, matching(column, pattern), value),
                            .is_live = is_live}});
  find_strays(column, amounts, found);
}

}  // namespace mrclean
