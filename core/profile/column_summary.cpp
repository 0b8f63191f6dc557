#include "core/profile/column_summary.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/profile/repeats.h"

namespace mrclean {
namespace {

// Fractions, times and phrases are seldom a key, and they are most of a table.
bool is_like_code(std::string_view text) {
  const std::string_view unsigned_text = text.substr(text[0] == '-');
  if (unsigned_text.empty() || !is_digit(unsigned_text[0]))
    return !holds_byte(text, [](Lanes bytes) { return bytes == ' '; });
  const bool has_separator = holds_byte(text, [](Lanes bytes) {
    return (bytes == '.') | (bytes == ',') | (bytes == ':') | (bytes == '/') | (bytes == ' ');
  });
  return !has_separator || holds_byte(text, [](Lanes bytes) { return bytes == '@'; });
}

bool is_whole_number(std::string_view text) {
  if (is_digit(text[0])) return is_digits(text);
  return text[0] == '-' && is_digits(text.substr(1));
}

// A type needs half of the values. Values that an option would mend count for it.
void choose_type(ColumnProfile& profile, bool has_only_minus_one) {
  using enum Trait;
  const FormatCounts& formats = profile.formats;
  const bool are_numbers_placeholders = has_only_minus_one && formats[text].count > 0;
  const uint64_t numbers = are_numbers_placeholders ? 0 : formats.numbers().count;
  const uint64_t most = std::max(numbers, formats.times().count);
  if (most == 0 || most * 2 < profile.real_values()) return;

  const bool is_number = numbers == most;
  profile.type = is_number ? ColumnType::number : ColumnType::time;
  profile.strays =
      formats.any_of({container, text}) + (is_number ? formats.times() : formats.numbers());
  profile.misfits = profile.strays + formats.any_of({spaced_null, placeholder, mojibake});
  if (is_number) profile.misfits += formats[other_mark];
}

}  // namespace

// Returns the rows that are not null.
RowSelection ColumnSummary::add_nulls(const Input& input) {
  if (const size_t empties = input.all.size() - input.filled.size(); empties > 0) {
    const Row first = *std::ranges::mismatch(input.all, input.filled).in1;
    measures_.add_nulls(empties, input.places[first], "");
  }
  RowSelection present;
  const Nulls& nulls = type_->dialect().nulls;
  for (const Row row : input.filled) {
    if (nulls.contains(input.fields[row])) [[unlikely]] {
      measures_.add_nulls(1, input.places[row], input.fields[row].text());
    } else {
      present.add(row);
    }
  }
  return present;
}

RowSelection ColumnSummary::find_key_rows(const Field* fields, Rows rows) const {
  return select_rows(rows, [&](Row row) {
    const std::string_view text = fields[row].text();
    return text.size() <= Repeats::longest_sample &&
           (may_be_code_ ? is_like_code(text) : is_whole_number(text));
  });
}

RowSelection ColumnSummary::add(const Input& input, const Type& type) {
  type_ = &type;
  has_deferred_ = true;
  const WeightedValues values{input.fields, input.places};
  const RowSelection present = add_nulls(input);
  const RowSelection undeferred = values_.add(values, present, input.hashes);
  measures_.add(values, undeferred, type);

  RowSelection key_rows = find_key_rows(input.fields, undeferred);
  key_values_ += key_rows.size();
  // Repeats finds the first by its origin. After a sort, that may be a row that was deferred.
  if (!input.origins_ascend) key_rows = find_key_rows(input.fields, present);
  key_values_returned_ += key_rows.size();
  return key_rows;
}

void ColumnSummary::measure_deferred() {
  if (!std::exchange(has_deferred_, false)) return;
  std::array<Field, most_rows> fields;
  std::array<RowPlace, most_rows> places;
  std::array<uint64_t, most_rows> weights;
  const WeightedValues values{fields.data(), places.data(), weights.data()};
  for (std::span<const ValueCounts::Entry> rest = values_.entries(); !rest.empty();) {
    const size_t count = std::min(rest.size(), most_rows);
    RowSelection rows;
    for (Row row = 0; row < count; ++row) {
      fields[row] = values_.field_of(rest[row]);
      places[row] = rest[row].first;
      weights[row] = rest[row].deferred;
      rows.add_if(weights[row] > 0, row);
    }
    measures_.add(values, rows, *type_);
    key_values_ += values.weight_of(find_key_rows(fields.data(), rows));
    rest = rest.subspan(count);
  }
}

void ColumnSummary::merge(const ColumnSummary& other) {
  assert(!has_deferred_ && !other.has_deferred_);
  if (other.type_ != nullptr) type_ = other.type_;
  key_values_ += other.key_values_;
  key_values_returned_ += other.key_values_returned_;
  values_.merge(other.values_);
  measures_.merge(other.measures_);
}

int64_t ColumnSummary::day_first_lead() const {
  const FormatCounts& formats = measures_.formats();
  return static_cast<int64_t>(formats[Trait::day_first].count) -
         static_cast<int64_t>(formats[Trait::month_first].count);
}

ColumnProfile ColumnSummary::finish(const Cases& repeats, int64_t table_day_first_lead) && {
  assert(!has_deferred_);
  ColumnProfile profile;
  profile.formats = measures_.formats();
  profile.values = profile.formats.count_not_null();
  profile.key_values = key_values_;
  profile.repeats = repeats;
  profile.repeats.count += key_values_ - key_values_returned_;
  choose_type(profile, measures_.has_only_minus_one());

  const bool shows_order = profile.formats.any_of({Trait::day_first, Trait::month_first}).count > 0;
  const bool is_told = type_ != nullptr && type_->dialect().is_day_first;
  const bool is_guessed = profile.formats.is_read_day_first;
  const bool seems_day_first =
      shows_order ? day_first_lead() > 0 : is_guessed || table_day_first_lead > 0;
  profile.is_day_first = is_told || seems_day_first;
  if (profile.type == ColumnType::time)
    profile.misfits += profile[is_told || is_guessed ? Trait::month_first : Trait::day_first];

  std::move(values_).finish(profile);
  measures_.finish(profile);
  return profile;
}

}  // namespace mrclean
