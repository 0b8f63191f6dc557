#include "core/value/type.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/base/vector/kernels.h"
#include "core/value/long_numeral.h"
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
  learn(source.traits_);
}

void Type::inherit_place(const Type& parent, std::string_view path) {
  const KeyTree* place = parent.keys_ ? parent.keys_->find(path) : nullptr;
  if (place != nullptr) learn(place->holds_times(), {parent.keys_, place});
}

NumberStatus Type::read(const Field& field, Decimal& number) const {
  return (dialect_->groups_digits ? parse_number : parse_decimal)(field.text(),
                                                                  field.decimal_mark(), number);
}

// This is asked about a number that fits both marks. 2,288 under a point and 48.137 under a comma
// would be whole numbers, which only an option or the column's own values may make them.
bool Type::is_mark_in_doubt(const Field& field) const {
  const char mark = field.decimal_mark();
  const bool is_settled = dialect_->is_mark_given || (mark == ',' && traits_.shows_comma);
  return !is_settled && field.text().find(other_mark(mark)) != std::string_view::npos;
}

// Reads a field that is not null, and that the kernel has left.
Fit Type::read_uncommon(const Field& field, Number& number) const {
  if (!may_begin_number(field.text())) return Fit::plain;
  const std::string_view text = trim_padded(field.text());
  const char mark = field.decimal_mark();
  if (dialect_->groups_digits || text.find(other_mark(mark)) == text.npos) {
    const std::optional<Fit> fit = read_long_numeral(text, mark, number.value);
    number.null = !fit;
    if (fit) return *fit;
  }
  if (!may_be_number(text)) return Fit::plain;
  number.null = read(field, number.value) != NumberStatus::ok;
  return fit_of_number(text, mark, !number.null);
}

Fits Type::read(const Field* fields, Rows rows, Number* numbers) const {
  assert(rows.size() <= most_rows);
  std::array<Row, most_rows> listed;
  Rows candidates = rows;
  // The kernel would take a null word such as -999 for a number.
  if (dialect_->nulls.has_number()) {
    size_t count = 0;
    for (const Row row : rows) {
      numbers[row].null = true;
      listed[count] = row;
      count += !is_null(fields[row]);
    }
    candidates = {listed.data(), count};
  }
  const uint32_t telling = kernels().read_numerals(fields, candidates, numbers);
  size_t left_count = 0;
#pragma GCC unroll 4
  for (const Row row : rows) {
    listed[left_count] = row;
    left_count += numbers[row].null;
  }

  const auto plain_count = static_cast<uint32_t>(rows.size() - left_count);
  Fits fits{.values = plain_count, .readable = plain_count, .only_this = telling};
  for (const Row row : std::span(listed).first(left_count)) {
    const Field& field = fields[row];
    if (is_null(field)) continue;
    const Fit fit = read_uncommon(field, numbers[row]);
    ++fits.values;
    fits.readable += !numbers[row].null;
    if (field.is_string() && (fit != Fit::both || is_mark_in_doubt(field))) fits.count(fit, row);
  }
  return fits;
}

bool Type::is_guessed_day_first(const Field& field) const {
  return field.kind == FieldKind::day_first_text ||
         (field.kind == FieldKind::comma_text && dialect_->is_comma_day_first);
}

void Type::read_times(const Field* fields, Rows rows, bool is_guessed, Time* times,
                      Fits& fits) const {
  if (rows.empty()) return;
  TimeSpelling spelling = dialect_->time_spelling();
  spelling.is_day_first |= is_guessed;
  spelling.is_order_guessed = is_guessed;
  std::array<Fit, most_rows> each;
  parse_times(fields, rows, spelling, times, each.data());
  for (const Row row : rows) {
    if (is_guessed) {
      // A date with points is day-first by no guess.
      const bool is_by_guess = may_have_either_order(trim_padded(fields[row].text()));
      fits.day_first += is_by_guess && each[row] != Fit::plain;
      fits.only_day_first += is_by_guess && each[row] == Fit::only_this;
      if (each[row] == Fit::both) each[row] = Fit::plain;
    }
    fits.readable += !times[row].null;
    fits.count(each[row], row);
    fits.count_doubt(times[row], row);
    if (fields[row].kind == FieldKind::clock_text) times[row].value.zone = Zone::unknown;
  }
}

Fits Type::read(const Field* fields, Rows rows, Time* times) const {
  assert(rows.size() <= most_rows);
  Fits fits;
  std::array<Row, most_rows> usual;
  std::array<Row, most_rows> guessed;
  size_t usual_count = 0;
  size_t guessed_count = 0;
  for (const Row row : rows) {
    times[row].null = true;
    const Field& field = fields[row];
    if (is_null(field)) continue;
    ++fits.values;
    if (field.kind != FieldKind::text && is_guessed_day_first(field)) {
      guessed[guessed_count] = row;
      guessed_count += may_be_time(field.text());
    } else {
      usual[usual_count] = row;
      usual_count += may_be_time(field.text());
    }
  }
  read_times(fields, {usual.data(), usual_count}, false, times, fits);
  read_times(fields, {guessed.data(), guessed_count}, true, times, fits);
  return fits;
}

}  // namespace mrclean
