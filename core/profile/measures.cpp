#include "core/profile/measures.h"

#include <algorithm>
#include <array>

#include "core/base/characters.h"
#include "core/base/mojibake.h"
#include "core/json/json_text.h"

namespace mrclean {
namespace {

std::string text_of(const std::string& text) { return shown_text(text); }

std::string text_of(const Decimal& number) {
  std::array<char, Decimal::longest_text> text;
  return {text.data(), write_decimal(text.data(), number)};
}

std::string text_of(const Instant& instant) {
  const auto [unix_seconds, offset] = instant;
  CivilTime time;
  time.set_clock_seconds(unix_seconds + offset);
  std::array<char, longest_time> text;
  return {text.data(), write_time(text.data(), time)};
}

template <typename Value>
void describe(const Distribution<Value>& distribution, ColumnProfile& profile) {
  if (!distribution.least) return;
  profile.least = text_of(*distribution.least);
  profile.greatest = text_of(*distribution.greatest);
  profile.histogram = distribution.histogram;
  profile.highs = distribution.highs;
  profile.lows = distribution.lows;
}

bool is_printable_ascii(std::string_view text) {
  return !holds_byte(text, [](Lanes bytes) { return bytes - ' ' > '~' - ' '; });
}

}  // namespace

void Measures::add_nulls(uint64_t count, const RowPlace& first, std::string_view spelling) {
  formats_[Trait::null].note(count, first, spelling);
  if (spelling == "NA") formats_[Trait::spelled_na].note(count, first, spelling);
  if (is_for_schema_) formats_.null_words.note(spelling, count, first, spelling);
}

void Measures::add(const WeightedValues& values, Rows rows, const Type& type) {
  assert(std::ranges::is_sorted(rows, {}, [&](Row row) { return values.places[row].position; }));
  if (rows.empty()) return;
  if (is_for_schema_) {
    for (const Row row : rows) formats_.schema_types.note(values.fields[row]);
  }
  const RowSelection unusual = add_as_written(values, rows);
  if (unusual.empty()) return add_by_type(values, values.fields, rows, type);

  std::array<Field, most_rows> trimmed;
  for (const Row row : rows) trimmed[row] = values.fields[row];
  RowSelection settled;
  for (const Row row : unusual) {
    trimmed[row] = Field(trim_white_space(trimmed[row].text()), trimmed[row].kind);
    settled.add_if(!add_unusual(values, row, trimmed[row], type), row);
  }
  add_by_type(values, trimmed.data(), rows_without(rows, settled), type);
}

RowSelection Measures::add_as_written(const WeightedValues& values, Rows rows) {
  RowSelection unusual;
  std::array<double, most_rows> lengths;
  std::string_view least = values.fields[rows.front()].text();
  std::string_view greatest = least;
  bool is_read_with_comma = false;
  for (const Row row : rows) {
    const Field field = values.fields[row];
    const std::string_view text = field.text();
    assert(!text.empty());
    const bool is_ascii = is_printable_ascii(text);
    lengths[row] = is_ascii ? field.size : static_cast<uint32_t>(count_characters(text));
    if (less_padded(text, least)) least = text;
    if (less_padded(greatest, text)) greatest = text;
    is_read_with_comma |= field.decimal_mark() == ',';
    if (!is_ascii || text.front() == ' ' || text.back() == ' ' || is_json_container(field))
      unusual.add(row);
  }
  formats_.is_read_with_comma |= is_read_with_comma;
  texts_.histogram.add(values, rows, lengths.data());
  texts_.include(least.substr(0, kept_size));
  texts_.include(greatest.substr(0, kept_size));
  return unusual;
}

bool Measures::add_unusual(const WeightedValues& values, Row row, const Field& trimmed,
                           const Type& type) {
  const auto note = [&](Trait trait) { values.note(formats_[trait], row); };
  const Field& field = values.fields[row];
  const std::string_view text = field.text();
  const bool is_ascii = is_printable_ascii(text);
  const bool is_container = is_json_container(field);
  const bool has_spaces_around = trim(text).size() != text.size();
  if (has_spaces_around) note(Trait::spaced);
  // The no-break spaces and controls in mojibake are parts of other characters.
  if (!is_ascii && !is_container && is_mojibake(text)) {
    note(Trait::mojibake);
    return false;
  }

  const bool holds_invisible = !is_ascii && has_invisible(text);
  if (holds_invisible)
    note(has_invisible(trimmed.text()) ? Trait::invisible : Trait::invisible_around);
  if (trimmed.size != text.size()) {
    if (!has_spaces_around && !holds_invisible) note(Trait::oddly_spaced);
    if (type.is_null(trimmed)) {
      note(Trait::spaced_null);
      return false;
    }
  }
  if (is_container) note(Trait::container);
  return !is_container;
}

void Measures::add_by_type(const WeightedValues& values, const Field* trimmed, Rows rows,
                           const Type& type) {
  const RowSelection not_numbers = rows_without(rows, add_numbers(values, trimmed, rows, type));
  const RowSelection texts = rows_without(not_numbers, add_times(values, trimmed, not_numbers));
  add_texts(values, trimmed, texts);
}

void Measures::merge(const Measures& other) {
  formats_.merge(other.formats_);
  texts_.merge(other.texts_);
  numbers_.merge(other.numbers_);
  times_.merge(other.times_);
  month_first_times_.merge(other.month_first_times_);
  day_first_times_.merge(other.day_first_times_);
}

void Measures::finish(ColumnProfile& profile) const {
  Distribution<Instant> times = times_;
  times.merge(profile.is_day_first ? day_first_times_ : month_first_times_);
  switch (profile.type) {
    case ColumnType::number: describe(numbers_, profile); break;
    case ColumnType::time: describe(times, profile); break;
    case ColumnType::text: describe(texts_, profile); break;
  }
  if (profile.type != ColumnType::number || !formats_.has_fractions)
    profile.histogram.widen_to_units();
  // A column of text may have a number, such as -1, that stands for no value.
  if (profile.type == ColumnType::text) profile.lows = numbers_.lows;
}

}  // namespace mrclean
