#include <algorithm>
#include <array>
#include <cmath>

#include "core/profile/measures.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

// The result is near enough for a histogram, and within the sizes that one takes.
double to_double(const Decimal& number) {
  constexpr uint32_t most_tabled_places = 16;
  constexpr int32_t least_scale = -110;  // a mantissa has up to 36 digits of its own
  constexpr int32_t most_scale = 150;
  const auto places = static_cast<uint32_t>(number.scale);
  if (fits_word(number) && places <= most_tabled_places) [[likely]] {
    return static_cast<double>(static_cast<int64_t>(number.mantissa)) /
           static_cast<double>(power_of_ten(places));
  }
  return static_cast<double>(number.mantissa) *
         std::pow(10, -std::clamp(number.scale, least_scale, most_scale));
}

// Says what a value that has been read as a number shows of its column's decimal mark.
Trait trait_of_number(const Field& field, const Decimal& number, const Dialect& dialect) {
  constexpr int32_t places_like_group = 3;
  const bool is_read_with_comma = field.kind == FieldKind::comma_text;
  const bool may_fit_other_mark =
      is_read_with_comma ||
      (field.is_string() && holds_any(field.text(), [](Lanes bytes) { return bytes == ','; }));
  if (!may_fit_other_mark)
    return number.scale > 0 && number.scale != places_like_group ? Trait::own_mark : Trait::number;

  const Fit fit = fit_of_number(field.text(), field.decimal_mark(), /*is_number=*/true);
  if (fit == Fit::both && !is_read_with_comma && !dialect.is_mark_given) return Trait::either_mark;
  return fit == Fit::only_this ? Trait::own_mark : Trait::number;
}

bool is_number_with_other_mark(const Field& field) {
  return fit_of_number(field.text(), field.decimal_mark(), /*is_number=*/false) == Fit::only_other;
}

}  // namespace

RowSelection Measures::add_numbers(const WeightedValues& values, const Field* trimmed, Rows rows,
                                   const Type& type) {
  const RowSelection likely =
      select_rows(rows, [&](Row row) { return is_like_number(trimmed[row].text()); });
  if (likely.empty()) return {};
  std::array<Number, most_rows> numbers;
  type.read(trimmed, likely, numbers.data());
  const RowSelection readable = select_rows(likely, [&](Row row) { return !numbers[row].null; });

  std::array<double, most_rows> doubles;
  RowSelection serial_days;
  int32_t greatest_scale = 0;
  for (const Row row : readable) {
    doubles[row] = to_double(numbers[row].value);
    const bool is_late_enough = doubles[row] >= least_serial_day;
    const bool is_early_enough = doubles[row] < serial_day_limit;
    serial_days.add_if(is_late_enough && is_early_enough, row);
    greatest_scale = std::max(greatest_scale, numbers[row].value.scale);
  }
  formats_.has_fractions |= greatest_scale > 0;
  values.note(formats_[Trait::serial_day], serial_days);
  numbers_.add(values, readable, doubles.data(), [&](Row row) { return numbers[row].value; });

  const Dialect& dialect = type.dialect();
  values.note_by_class<exclusive_trait_count>(formats_.traits, readable, [&](Row row) {
    return trait_of_number(trimmed[row], numbers[row].value, dialect);
  });
  const RowSelection only_digits = select_rows(readable, [&](Row row) {
    return trimmed[row].size <= longest_shape && is_digits(trimmed[row].text());
  });
  uint32_t longest = 0;
  for (const Row row : only_digits) longest = std::max(longest, trimmed[row].size);
  if (longest >= formats_.digits.size()) formats_.digits.resize(longest + 1);
  values.note_by_class<longest_shape + 1>(formats_.digits, only_digits,
                                          [&](Row row) { return trimmed[row].size; });
  if (readable.size() == likely.size()) return readable;

  return select_rows(likely, [&](Row row) {
    if (!numbers[row].null) return true;
    const bool has_other_mark = is_number_with_other_mark(trimmed[row]);
    if (has_other_mark) values.note(formats_[Trait::other_mark], row);
    return has_other_mark;
  });
}

}  // namespace mrclean
