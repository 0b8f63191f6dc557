#include "core/value/type.h"

#include <array>

#include "core/base/vector/kernels.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

std::shared_ptr<const Dialect> computed_dialect() {
  static const auto dialect =
      std::make_shared<const Dialect>(Dialect{Nulls(std::vector<std::string>()), '.', true});
  return dialect;
}

}  // namespace

Type::Type(ValueType kind, std::shared_ptr<const Dialect> dialect)
    : kind_(kind),
      dialect_(dialect && kind <= ValueType::text ? std::move(dialect) : computed_dialect()) {}

void Type::learn(bool holds_times, std::shared_ptr<const KeyTree> keys) {
  holds_times_ = holds_times;
  keys_ = std::move(keys);
}

void Type::inherit(const Type& source) {
  if (kind_ != ValueType::field) return;
  learn(source.holds_times_ || source == ValueType::time, source.keys_);
}

void Type::inherit_place(const Type& parent, std::string_view path) {
  const KeyTree* place = parent.keys_ ? parent.keys_->find(path) : nullptr;
  if (place != nullptr) learn(false, {parent.keys_, place});
}

NumberStatus Type::read(const Field& field, Decimal& number) const {
  return (dialect_->groups_digits ? parse_number : parse_decimal)(field.text(),
                                                                  field.decimal_mark(), number);
}

Fits Type::read(const Field* fields, Rows rows, Number* numbers) const {
  std::array<Row, most_rows> others;
  size_t other_count = 0;
  Rows candidates = rows;
  if (dialect_->nulls.has_number()) {
    for (const Row row : rows) {
      numbers[row].null = true;
      others[other_count] = row;
      other_count += !is_null(fields[row]);
    }
    candidates = {others.data(), std::exchange(other_count, 0)};
  }
  const uint32_t telling = kernels().read_numerals(fields, candidates, numbers);
#pragma GCC unroll 4
  for (const Row row : rows) {
    others[other_count] = row;
    other_count += numbers[row].null;
  }

  const auto plain_count = static_cast<uint32_t>(rows.size() - other_count);
  Fits fits{plain_count, plain_count, telling};
  for (const Row row : std::span(others).first(other_count)) {
    const Field& field = fields[row];
    if (is_null(field)) continue;
    ++fits.values;
    if (!may_be_number(field.text())) continue;
    numbers[row].null = read(field, numbers[row].value) != NumberStatus::ok;
    fits.readable += !numbers[row].null;
    const Fit fit = field.is_string()
                        ? fit_of_number(field.text(), field.decimal_mark(), !numbers[row].null)
                        : Fit::plain;
    // A comma that could be either is in doubt only while nothing has settled the mark.
    const bool is_settled = dialect_->is_mark_given || field.kind == FieldKind::comma_text;
    if (fit != Fit::both || (!is_settled && field.text().find(',') != std::string_view::npos))
      fits.count(fit, row);
  }
  return fits;
}

Fits Type::read(const Field* fields, Rows rows, Time* times) const {
  Fits fits;
  std::array<Row, most_rows> candidates;
  size_t count = 0;
  for (const Row row : rows) {
    times[row].null = true;
    if (is_null(fields[row])) continue;
    ++fits.values;
    candidates[count] = row;
    count += may_be_time(fields[row].text());
  }
  if (count == 0) return fits;

  std::array<Fit, most_rows> each;
  parse_times(fields, {candidates.data(), count}, {.is_day_first = dialect_->is_day_first}, times,
              each.data());
  for (const Row row : std::span(candidates).first(count)) {
    fits.readable += !times[row].null;
    fits.count(each[row], row);
    if (fields[row].kind == FieldKind::clock_text) times[row].value.zone = Zone::unknown;
  }
  return fits;
}

}  // namespace mrclean
