#include "cmd/profile/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "core/expr/quoting.h"

namespace mrclean {
namespace {

std::string class_for(char symbol) {
  switch (symbol) {
    case '9': return R"(\d)";
    case 'A': return "[A-Z]";
    case 'a': return "[a-z]";
    case 'x': return "[^ -~]";
    default: return expr::regex_for({&symbol, 1});
  }
}

}  // namespace

Shapes shapes_of(const ColumnProfile& column) {
  Shapes shapes = column.formats.shapes.all();
  for (size_t size = 1; size < column.formats.digits.size(); ++size) {
    if (column.formats.digits[size].count > 0)
      shapes[std::string(size, '9')] += column.formats.digits[size];
  }
  return shapes;
}

std::string outline_of(std::string shape) {
  const auto are_digits = [](char a, char b) { return a == '9' && b == '9'; };
  shape.erase(std::unique(shape.begin(), shape.end(), are_digits), shape.end());
  return shape;
}

Shapes outlines_of(const Shapes& shapes) {
  Shapes outlines;
  for (const auto& [shape, cases] : shapes) outlines[outline_of(shape)] += cases;
  return outlines;
}

const Shapes::value_type& commonest(const Shapes& shapes) {
  assert(!shapes.empty());
  return *std::ranges::max_element(shapes, {}, [](const auto& each) { return each.second.count; });
}

Cases total_of(const Shapes& shapes) {
  Cases total;
  for (const auto& [shape, cases] : shapes) total += cases;
  return total;
}

size_t count_digits(std::string_view shape) {
  return static_cast<size_t>(std::ranges::count(shape, '9'));
}

std::string pattern_for(std::string_view shape, bool is_outline) {
  if (shape == email_shape) return R"([^ @]+@[^ @,;]*\.[^ @,;]+)";
  std::string pattern;
  while (!shape.empty()) {
    const char symbol = shape.front();
    const size_t run = std::min(shape.find_first_not_of(symbol), shape.size());
    pattern += class_for(symbol);
    if (symbol == '9' && is_outline) pattern += '+';
    if (run > 1) pattern += fmt::format("{{{}}}", run);
    shape.remove_prefix(run);
  }
  return pattern;
}

}  // namespace mrclean
