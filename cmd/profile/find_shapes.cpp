#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/shapes.h"

// A few codes that are not shaped like the rest, and phone numbers in several layouts.

namespace mrclean {
namespace {

std::string any_of_patterns(std::span<const std::string> patterns) {
  return patterns.size() == 1 ? '^' + patterns[0] + '$' : "^(" + join(patterns, "|") + ")$";
}

bool is_like_phone_number(const std::string& shape) {
  constexpr size_t least_digits = 7;
  constexpr size_t most_digits = 15;
  const size_t digits = count_digits(shape);
  return digits >= least_digits && digits <= most_digits &&
         shape.find_first_not_of("9 -./()+") == std::string::npos;
}

// Gives the expression that lays out the column's digits as `shape` has them.
std::string laid_out_as(std::string_view shape, const ColumnProfile& column) {
  std::string groups;
  std::string layout;
  int group_count = 0;
  while (!shape.empty()) {
    const size_t digits = std::min(shape.find_first_not_of('9'), shape.size());
    if (digits > 0) {
      ++group_count;
      groups += fmt::format(R"((\d{{{}}}))", digits);
      layout += fmt::format(R"(\{})", group_count);
    } else {
      layout += shape.front();
    }
    shape.remove_prefix(std::max<size_t>(digits, 1));
  }
  return regex_replacing(regex_replacing(reference_to(column), R"(\D)", ""), groups, layout);
}

// Only a number with as many digits, and with a country's code if the usual ones have it, can be
// laid out anew.
Mend new_layout_for(const Shapes& odd, const std::string& usual, const ColumnProfile& column) {
  constexpr size_t most_groups = 9;  // a replacement names a group by one digit
  std::vector<std::string> patterns;
  for (const auto& [shape, cases] : odd) {
    if (count_digits(shape) == count_digits(usual) &&
        shape.starts_with('+') == usual.starts_with('+'))
      patterns.push_back(pattern_for(shape, /*is_outline=*/false));
  }
  if (patterns.empty() || count_digits(outline_of(usual)) > most_groups) return {};
  return {.line = setting_where(column, matching(column, any_of_patterns(patterns)),
                                laid_out_as(usual, column))};
}

// Returns whether the column holds phone numbers in several layouts.
bool find_phone_layouts(const ColumnProfile& column, Shapes shapes, Findings& found) {
  constexpr uint64_t least_percent = 80;
  std::erase_if(shapes, [](const auto& each) { return !is_like_phone_number(each.first); });
  const Shapes outlines = outlines_of(shapes);
  if (outlines.size() < 2 ||
      !reaches_percent(total_of(shapes).count, column.real_values(), least_percent))
    return false;

  Shapes usual;
  Shapes odd;
  const std::string& usual_outline = commonest(outlines).first;
  for (const auto& [shape, cases] : shapes) {
    Shapes& group = outline_of(shape) == usual_outline ? usual : odd;
    group.emplace(shape, cases);
  }
  const Cases others = total_of(odd);
  const Mend mend = new_layout_for(odd, commonest(usual).first, column);
  found.push_back(
      {.kind = "shapes",
       .column = &column,
       .where = others,
       .what = counted(others.count, "number is", "numbers are") + " not written like {}",
       .advice = mend.line.empty() ? "" : "To lay out alike those with as many digits:",
       .mend = mend,
       .example = commonest(usual).second.sample});
  return true;
}

// A code that is padded with zeros, or has several groups of digits, keeps its width. A counter or
// a measure gains digits as it grows.
bool has_fixed_width(const std::string& shape, const Cases& cases, uint64_t values) {
  constexpr uint64_t least_percent = 95;
  const std::string& sample = cases.sample;
  const size_t first = sample.find_first_of("0123456789");
  if (first == std::string::npos || shape.find('.') != std::string::npos) return false;
  const bool is_padded = sample[first] == '0' && is_digit(sample[first + 1]);
  return reaches_percent(cases.count, values, least_percent) &&
         (is_padded || count_digits(outline_of(shape)) > 1);
}

// Text with several spaces is a phrase, such as a citation, and free to differ.
bool is_shape_of_code(const std::string& shape) {
  const bool is_acronym = shape == "AA" || shape == "AAA";
  const bool is_phrase = std::ranges::count(shape, ' ') > 1;
  return shape == email_shape || is_acronym || (count_digits(shape) > 0 && !is_phrase);
}

// Whether a shape only extends the usual one: by a letter after its last digit, as 12 becomes 12A,
// or by digits among its capitals, as ABC becomes AB1.
bool is_extension(std::string_view shape, std::string_view usual) {
  if (count_digits(usual) > 0)
    return shape.starts_with(usual) && usual.ends_with('9') &&
           (shape.substr(usual.size()) == "A" || shape.substr(usual.size()) == "a");
  return usual != email_shape && shape.size() <= usual.size() && shape.starts_with('A') &&
         shape.ends_with('9') && shape.find_first_not_of("A9") == std::string_view::npos;
}

void find_odd_codes(const ColumnProfile& column, const Shapes& all_shapes, Findings& found) {
  constexpr uint64_t least_distinct = 10;
  constexpr uint64_t least_usual_percent = 90;
  constexpr uint64_t values_per_odd_one = 20;
  const uint64_t values = column.real_values();
  // Among a few categories, one may well be the commonest by far.
  const bool is_category = column.distinct < least_distinct ||
                           (!column.commonest.empty() && column.commonest[0].count * 2 > values);
  if (column.type != ColumnType::text || is_category) return;

  const auto& [commonest_shape, commonest_cases] = commonest(all_shapes);
  const bool is_fixed = has_fixed_width(commonest_shape, commonest_cases, values);
  const Shapes& text_shapes = column.formats.shapes.all();
  const Shapes shapes = is_fixed ? text_shapes : outlines_of(text_shapes);
  const auto& [usual, usual_cases] = commonest(shapes);
  if (!is_shape_of_code(usual) || !reaches_percent(usual_cases.count, values, least_usual_percent))
    return;

  Cases others = column.formats.numbers() + column.formats.times();
  std::vector<std::string> patterns;
  for (const auto& [shape, cases] : shapes) {
    if (shape == usual || is_extension(shape, usual)) {
      patterns.push_back(pattern_for(shape, !is_fixed));
    } else {
      others += cases;
    }
  }
  if (others.count == 0 || others.count > std::max<uint64_t>(values / values_per_odd_one, 1))
    return;
  std::vector<std::string> keeps = tests_for_no_value(column);
  keeps.push_back(matching(column, any_of_patterns(patterns)));
  found.push_back({.kind = "shapes",
                   .column = &column,
                   .where = others,
                   .what = counted(others.count, "value is", "values are") + " not like {}",
                   .advice = "To drop those rows:",
                   .mend = {.line = "where " + join(keeps, " or "), .phase = Mend::Phase::rows},
                   .example = usual_cases.sample});
}

}  // namespace

void find_shapes(const ColumnProfile& column, Findings& found) {
  const bool is_explained = count_of("units", found) + count_of("affix", found) > 0;
  if (is_explained || column.type == ColumnType::time || column.formats.shapes.are_too_many() ||
      column[Trait::text].count == 0)
    return;
  const Shapes shapes = shapes_of(column);
  if (!find_phone_layouts(column, shapes, found)) find_odd_codes(column, shapes, found);
}

}  // namespace mrclean
