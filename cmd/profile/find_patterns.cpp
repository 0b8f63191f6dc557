#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"
#include "core/regex/regex.h"

namespace mrclean {

// Findings on columns of codes: their shapes, and the repeats in a key.

namespace {

using Shapes = std::map<std::string, Cases>;

Shapes shapes_of(const ColumnProfile& column) {
  Shapes shapes(column.looks.shapes.all().begin(), column.looks.shapes.all().end());
  for (size_t size = 1; size < column.looks.digits.size(); ++size) {
    if (column.looks.digits[size].count > 0)
      shapes[std::string(size, '9')] += column.looks.digits[size];
  }
  return shapes;
}

// With one 9 for each run of digits.
std::string outline_of(std::string shape) {
  shape.erase(
      std::unique(shape.begin(), shape.end(), [](char a, char b) { return a == '9' && b == '9'; }),
      shape.end());
  return shape;
}

Shapes outlines_of(const Shapes& shapes) {
  Shapes outlines;
  for (const auto& [shape, cases] : shapes) outlines[outline_of(shape)] += cases;
  return outlines;
}

const Shapes::value_type& commonest(const Shapes& shapes) {
  return *std::ranges::max_element(shapes, {}, [](const auto& each) { return each.second.count; });
}

Cases all_but(const Shapes& shapes, const std::string& left_out) {
  Cases others;
  for (const auto& [shape, cases] : shapes) others += shape == left_out ? Cases() : cases;
  return others;
}

std::string pattern_for(const std::string& shape, bool counts_digits) {
  if (shape == "@") return R"(^[^ ]+@[^ @,;]*\.[^ @,;]+$)";
  std::string pattern = "^";
  for (size_t at = 0, end = 0; at < shape.size(); at = end) {
    end = std::min(shape.find_first_not_of(shape[at], at), shape.size());
    const char c = shape[at];
    pattern += c == '9'   ? "\\d"
               : c == 'A' ? "[A-Z]"
               : c == 'a' ? "[a-z]"
               : c == 'x' ? "[^ -~]"
                          : expr::regex_for({&c, 1});
    pattern += c == '9' && !counts_digits ? "+"
               : end - at > 1             ? fmt::format("{{{}}}", end - at)
                                          : "";
  }
  return pattern + '$';
}

bool is_like_phone_number(const std::string& shape) {
  const auto digits = std::ranges::count(shape, '9');
  return digits >= 7 && digits <= 15 && shape.find_first_not_of("9 -./()+") == shape.npos;
}

// How many repeats there would be if the values were drawn at random from all of their kind.
double repeats_by_chance(const ColumnProfile& column) {
  const auto values = static_cast<double>(column.values);
  double choices = column.histogram.high() - column.histogram.low() + 1;
  if (column.type == ColumnType::text) {
    // Letters are mostly a fixed prefix.
    const Shapes shapes = shapes_of(column);
    const bool is_token = shapes.empty() || commonest(shapes).first.empty();
    choices = is_token ? 1e30 : std::pow(10, std::ranges::count(commonest(shapes).first, '9'));
  }
  return values - choices * -std::expm1(-values / choices);
}

}  // namespace

bool is_named_as_key(const std::string& name) {
  static const Regex words(
      R"((?i)(?:^|[^a-z])(?:id|key|code|no|nr|num|number|uuid|guid|sku|e-?mail|isbn)\.?$)");
  const std::string_view bare = trim(name);
  return words.find(Bytes(bare).view(), 0, {}) || bare.ends_with("Id") || bare.ends_with("ID") ||
         bare.ends_with("号") || bare.ends_with("码");
}

void find_shapes(const ColumnProfile& column, Findings& found) {
  const bool has_units = !found.empty() && found.back().column == &column;
  const Shapes shapes = shapes_of(column);
  const uint64_t values =
      column.values - column.looks.any_of({Trait::placeholder, Trait::spaced_null}).count;
  if (has_units || column.type == ColumnType::time || column.looks.shapes.are_too_many() ||
      column[Trait::text].count == 0)
    return;
  Shapes phones = shapes;
  std::erase_if(phones, [](const auto& each) { return !is_like_phone_number(each.first); });
  if (const Shapes outlines = outlines_of(phones);
      outlines.size() > 1 && all_but(phones, "").count * 10 >= values * 8) {
    const auto& [usual, cases] = commonest(outlines);
    const Cases others = all_but(outlines, usual);
    found.push_back(
        {"shapes",
         &column,
         others,
         fmt::format("{} not written like {}", counted(others.count, "number is", "numbers are"),
                     sample_text(cases.sample)),
         "To keep only the digits:",
         {setting(column, R"(regex_replace({0}, "[^\d+]", ""))"), false}});
    return;
  }

  // Among a few categories, one may well be the commonest by far.
  const bool is_category =
      column.distinct < 10 || (!column.commonest.empty() && column.commonest[0].count * 2 > values);
  if (column.type != ColumnType::text || is_category) return;
  const auto& [exact, exact_cases] = commonest(shapes);
  // A counter's digits grow, unless it is padded or is one of several groups.
  const size_t first_digit = exact_cases.sample.find_first_of("0123456789");
  const bool is_padded = first_digit != exact.npos && exact_cases.sample[first_digit] == '0';
  const bool counts_digits = exact_cases.count * 100 >= values * 95 &&
                             (is_padded || std::ranges::count(outline_of(exact), '9') > 1);
  const Shapes kinds = counts_digits ? shapes : outlines_of(shapes);
  const auto& [usual, cases] = commonest(kinds);
  const bool is_pattern =
      usual == "@" || std::ranges::count(usual, '9') > 0 ||
      (usual.size() >= 2 && usual.size() <= 3 && usual.find_first_not_of('A') == usual.npos);
  const Cases others = all_but(kinds, usual);
  if (!is_pattern || others.count == 0 || others.count > std::max<uint64_t>(values / 20, 1) ||
      cases.count * 10 < values * 9)
    return;
  found.push_back({"shapes",
                   &column,
                   others,
                   fmt::format("{} not like {}", counted(others.count, "value is", "values are"),
                               sample_text(cases.sample)),
                   "To drop those rows:",
                   {fmt::format("where is_null({0}) or {0} ~ {1}", expr::quoted_name(column.name),
                                expr::quoted_text(pattern_for(usual, counts_digits))),
                    false, Finding::Phase::rows}});
}

void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found) {
  const uint64_t duplicates = profile.duplicates.count;
  const uint64_t repeats = column.repeats.count - std::min(column.repeats.count, duplicates);
  const bool is_first = &column == profile.columns.data();
  const bool is_named = is_named_as_key(column.name);
  const bool is_plain_id = is_first && is_named;
  const uint64_t values = column.values - std::min(column.values, duplicates);
  if (repeats == 0 || repeats > std::max<uint64_t>(values / (is_plain_id ? 10 : 20), 1) ||
      values < (is_named ? 5 : 20) || column.key_values * 100 < column.values * 99 ||
      column.type == ColumnType::time || column.has_fractions)
    return;
  // The repeats may all be of one placeholder.
  const auto is_explanation = [&](const Finding& each) {
    return each.column == &column && each.kind == "placeholder" && each.where.count > repeats;
  };
  if (std::ranges::any_of(found, is_explanation)) return;

  const double by_chance = repeats_by_chance(column);
  const bool is_avoided = by_chance >= (is_first ? 8 : 12) * static_cast<double>(repeats);
  const bool has_digits = std::ranges::any_of(column.repeats.sample, is_digit);
  const bool is_unlikely =
      by_chance < 0.01 && (is_named || (is_first && column.type == ColumnType::text && has_digits));
  const bool is_counter =
      column.type == ColumnType::number &&
      column.histogram.high() - column.histogram.low() < 2 * static_cast<double>(values);
  const bool is_address = is_named && column.repeats.sample.find('@') != std::string::npos;
  const bool is_own_id = is_plain_id && (loose_name(column.name) == "id" ||
                                         by_chance < static_cast<double>(repeats) / 4 ||
                                         by_chance > static_cast<double>(repeats) * 2);
  if (!is_own_id && !is_address && !is_unlikely &&
      !(is_avoided && (is_counter || is_named || (is_first && has_digits))))
    return;
  found.push_back({"repeated-key",
                   &column,
                   column.repeats,
                   counted(column.repeats.count, "value repeats", "values repeat") +
                       " an earlier one, though it looks like a key",
                   "To keep the first row of each:",
                   {"dedupe " + expr::quoted_name(column.name), false, Finding::Phase::keys}});
}

}  // namespace mrclean
