#include "core/profile/measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/base/characters.h"
#include "core/base/mojibake.h"
#include "core/json/json_text.h"
#include "core/profile/spelling.h"
#include "core/sort/radix_sort.h"
#include "core/value/amount.h"

namespace mrclean {
namespace {

// Near enough for a histogram, and within what one takes.
double to_double(const Decimal& number) {
  if (fits_word(number) && static_cast<uint32_t>(number.scale) <= 16) [[likely]] {
    return static_cast<double>(static_cast<int64_t>(number.mantissa)) /
           static_cast<double>(power_of_ten(static_cast<uint32_t>(number.scale)));
  }
  return static_cast<double>(number.mantissa) * std::pow(10, -std::clamp(number.scale, -110, 150));
}

std::string text_of(const std::string& text) { return shown_text(text); }

std::string text_of(const Decimal& number) {
  std::array<char, Decimal::longest_text> text;
  return {text.data(), write_decimal(text.data(), number)};
}

std::string text_of(const Instant& instant) {
  CivilTime time;
  time.set_clock_seconds(instant.first + instant.second);
  std::array<char, longest_time> text;
  return {text.data(), write_time(text.data(), time)};
}

template <typename Value>
void describe(const Range<Value>& range, ColumnProfile& profile) {
  if (!range.least) return;
  profile.least = text_of(*range.least);
  profile.greatest = text_of(*range.greatest);
  profile.histogram = range.histogram;
  profile.highs = range.highs;
  profile.lows = range.lows;
}

// Adds values to a range, and at its end the extremes among them.
template <typename Value>
class RangeFiller {
 public:
  explicit RangeFiller(Range<Value>& range) : range_(range) {}

  void add(const Value& value, double near, const Sighting& seen) {
    range_.histogram.add(near, seen.count);
    highs_[high_count_] = {near, &seen};
    lows_[low_count_] = {-near, &seen};
    const bool is_high = range_.highs.wants(near);
    const bool is_low = range_.lows.wants(-near);
    high_count_ += is_high;
    low_count_ += is_low;
    if (is_high || is_low) range_.include(value);
  }

  void finish() {
    range_.highs.add(std::span(highs_).first(high_count_));
    range_.lows.add(std::span(lows_).first(low_count_));
  }

 private:
  Range<Value>& range_;
  std::array<Extremes::Candidate, most_rows + 1> highs_;
  std::array<Extremes::Candidate, most_rows + 1> lows_;
  size_t high_count_ = 0;
  size_t low_count_ = 0;
};

}  // namespace

// The measuring of some values: first as numbers, what is left as times, and the rest as text.
class Measures::Pass {
 public:
  Pass(Measures& measures, std::span<const Sighting> values, const Type& type)
      : measures_(measures), looks_(measures.looks_), values_(values), type_(type) {}

  void run() {
    for (Row row = 0; row < values_.size(); ++row) take(row);
    sift([&](Rows rows) { type_.read(fields_.data(), rows, numbers_.data()); },
         [&](Row row) { return take_number(row); });
    numbers_filler_.finish();
    sift([&](Rows rows) { read_times(rows); }, [&](Row row) { return take_time(row); });
    for (RangeFiller<Instant>& filler : time_fillers_) filler.finish();
    take_texts();
  }

 private:
  void note(Trait trait, Row row) { looks_.traits[static_cast<size_t>(trait)].note(values_[row]); }

  void sift(auto read, auto take) {
    const std::span<Row> rows(left_.data(), left_count_);
    read(rows);
    left_count_ =
        static_cast<size_t>(std::remove_if(rows.begin(), rows.end(), take) - rows.begin());
  }

  void note_text_range() {
    const auto start_of = [](const std::string& text) {
      std::array<char, sizeof(uint64_t)> start{};
      text.copy(start.data(), start.size());
      return __builtin_bswap64(load<uint64_t>(start.data())) | 0xFF;
    };
    least_start_ = start_of(*measures_.texts_.least);
    greatest_start_ = start_of(*measures_.texts_.greatest);
  }

  void take(Row row) {
    const Sighting& seen = values_[row];
    const std::string_view text = seen.field.text();
    const bool is_plain = !holds_any(text, [](Lanes bytes) { return bytes - ' ' >= 0x5F; });
    // The first bytes nearly always show that a text is neither the least nor the greatest.
    if (const uint64_t start = RadixSort::digest(text, 0) | 0xFF;
        start <= least_start_ || start >= greatest_start_) {
      measures_.texts_.include(text.substr(0, kept_size));
      note_text_range();
    }
    measures_.texts_.histogram.add(
        static_cast<double>(is_plain ? text.size() : count_characters(text)), seen.count);
    looks_.is_read_with_comma |= seen.field.decimal_mark() == ',';
    fields_[row] = Field(trim_white_space(text), seen.field.kind);
    if (!is_plain && !is_json_container(seen.field) && is_mojibake(text)) {
      // Its no-break spaces and controls are parts of other characters.
      note(Trait::mojibake, row);
      if (trim(text).size() != text.size()) note(Trait::spaced, row);
      return;
    }
    const bool has_unseen = !is_plain && has_invisible(text);
    if (has_unseen)
      note(has_invisible(fields_[row].text()) ? Trait::invisible : Trait::invisible_around, row);
    if (fields_[row].size != text.size()) {
      if (trim(text).size() != text.size()) {
        note(Trait::spaced, row);
      } else if (!has_unseen) {
        note(Trait::oddly_spaced, row);
      }
      if (type_.is_null(fields_[row])) return note(Trait::spaced_null, row);
    }
    if (is_json_container(seen.field)) return note(Trait::container, row);
    left_[left_count_++] = row;
  }

  bool take_number(Row row) {
    const Field& field = fields_[row];
    const auto& [number, is_null] = numbers_[row];
    if (!may_be_number(field.text())) return false;
    const bool is_plain =
        !is_null && (!field.is_string() ||
                     (field.kind != FieldKind::comma_text &&
                      !holds_any(field.text(), [](Lanes bytes) { return bytes == ','; })));
    const Fit fit =
        is_plain ? Fit::plain : fit_of_number(field.text(), field.decimal_mark(), !is_null);
    if (fit == Fit::only_other) note(Trait::other_mark, row);
    if (is_null) return fit == Fit::only_other;
    const bool is_in_doubt =
        fit == Fit::both && field.kind != FieldKind::comma_text && !type_.dialect().is_mark_given;
    const bool tells_mark =
        fit == Fit::only_this || (is_plain && number.scale > 0 && number.scale != 3);
    note(is_in_doubt ? Trait::either_mark : tells_mark ? Trait::own_mark : Trait::number, row);
    const double near = to_double(number);
    numbers_filler_.add(number, near, values_[row]);
    if (near >= least_serial_day && near < serial_day_limit) note(Trait::serial_day, row);
    measures_.has_fractions_ |= number.scale > 0;
    if (field.size >= looks_.digits.size())
      looks_.digits.resize(std::min<size_t>(field.size, longest_shape) + 1);
    if (field.size < looks_.digits.size() && is_digits(field.text()))
      looks_.digits[field.size].note(values_[row]);
    return true;
  }

  void read_times(Rows rows) {
    std::array<Row, most_rows> likely;
    size_t count = 0;
    for (const Row row : rows) {
      std::tie(times_[row].null, fits_[row]) = std::pair(true, Fit::plain);
      likely[count] = row;
      count += may_be_time(fields_[row].text());
    }
    parse_times(fields_.data(), {likely.data(), count}, {}, times_.data(), fits_.data());
  }

  bool take_time(Row row) {
    const std::string_view text = fields_[row].text();
    auto& [time, is_null] = times_[row];
    Fit& fit = fits_[row];
    if (is_null && fit == Fit::plain && may_be_time(text))
      is_null = !parse_dashed_time(text, {}, time, fit);
    if (is_null && fit != Fit::only_other) return false;
    const TimeStyle style = style_of_time(text);
    const auto add = [&](size_t order) {
      time_fillers_[order].add({time.unix_seconds(), int32_t{time.offset}},
                               static_cast<double>(time.unix_seconds()), values_[row]);
    };
    // With dots the day is always first.
    if (style.date == TimeStyle::Date::dots) fit = Fit::plain;
    if (Fit unused{}; is_null && (fit == Fit::plain ||
                                  !(parse_time(text, {.is_day_first = true}, time) ||
                                    parse_dashed_time(text, {.is_day_first = true}, time, unused))))
      return false;
    note(fit == Fit::plain       ? Trait::time
         : fit == Fit::only_this ? Trait::month_first
         : fit == Fit::both      ? Trait::either_first
                                 : Trait::day_first,
         row);
    add(fit == Fit::plain ? 0 : fit == Fit::only_other ? 2 : 1);
    if (fit == Fit::both) {
      std::swap(time.month, time.day);
      add(2);
    }
    looks_.time_styles.resize(TimeStyle::count);
    looks_.time_styles[style.index()].note(values_[row]);
    if (style.date > TimeStyle::Date::year_first) looks_.has_short_years |= has_short_year(text);
    looks_.is_read_day_first |= fields_[row].kind == FieldKind::day_first_text;
    looks_.has_seconds |= time.second != 0 || time.nanosecond != 0 || time.zone != Zone::none ||
                          (text[text.size() - 3] == ':' && text[text.size() - 6] == ':');
    return true;
  }

  // Codes that differ only in their digits are looked at once.
  void take_texts() {
    struct Alike {
      Lanes form;
      Field field;
      Sighting first;
    };
    std::array<Alike, 4> groups;
    size_t group_count = 0;
    for (const Row row : std::span(left_).first(left_count_)) {
      const Field& field = fields_[row];
      const Sighting& seen = values_[row];
      if (is_placeholder(field.text())) {
        note(Trait::placeholder, row);
        looks_.placeholders.note(field.text(), seen);
        continue;
      }
      looks_.note_prefix(field.text());
      if (!looks_.texts.are_too_many()) looks_.texts.note(field.text().substr(0, kept_size), seen);
      const std::optional<Lanes> form = form_of_code(field.text());
      const auto is_alike = [&](const Alike& each) {
        return lane_bits(each.form == *form) == 0xFFFF && each.field.kind == field.kind;
      };
      const auto known = std::span(groups).first(form ? group_count : 0);
      if (const auto group = std::ranges::find_if(known, is_alike); group != known.end()) {
        const uint64_t count = group->first.count + seen.count;
        if (seen.place->position < group->first.place->position) group->first = seen;
        group->first.count = count;
      } else if (form && group_count < groups.size()) {
        groups[group_count++] = {*form, field, seen};
      } else {
        take_text(field, seen);
      }
    }
    for (const Alike& group : std::span(groups).first(group_count))
      take_text(group.field, group.first);
  }

  void take_text(const Field& field, const Sighting& seen) {
    const std::string_view text = field.text();
    looks_.traits[static_cast<size_t>(Trait::text)].note(seen);
    std::array<char, longest_shape> room;
    if (!looks_.shapes.are_too_many()) looks_.shapes.note(shape_of(text, room), seen);
    if (!looks_.units.are_too_many()) take_amount(field, seen);
  }

  // How an amount's number fits a decimal point and a comma, or nothing if it is no number.
  static std::optional<Fit> fit_of_amount(std::string_view digits) {
    if (is_digits(digits)) return Fit::plain;
    Decimal number;
    const Fit fit = fit_of(parse_number(digits, '.', number) == NumberStatus::ok,
                           parse_number(digits, ',', number) == NumberStatus::ok);
    return fit == Fit::plain ? std::nullopt : std::optional(fit);
  }

  void take_amount(const Field& field, const Sighting& seen) {
    const std::string_view text = field.text();
    if (!holds_any(text, [](Lanes bytes) { return bytes - '0' <= 9; }) || is_like_email(text))
      return;
    const Amount amount = find_amount(text);
    if (amount.number.size() == text.size()) return;
    const std::optional<Fit> fit = fit_of_amount(amount.number);
    if (!fit) return;
    looks_.amount_fits[static_cast<size_t>(*fit)] += seen.count;
    unit_.assign(amount.before.substr(0, longest_shape))
        .append(1, '\0')
        .append(amount.after.substr(0, longest_shape));
    looks_.units.note(unit_, seen);
  }

  Measures& measures_;
  Looks& looks_;
  std::span<const Sighting> values_;
  const Type& type_;
  std::array<Field, most_rows> fields_;  // trimmed
  std::array<Row, most_rows> left_;
  size_t left_count_ = 0;
  std::array<Number, most_rows> numbers_;
  std::array<Time, most_rows> times_;
  std::array<Fit, most_rows> fits_;
  std::string unit_;
  uint64_t least_start_ = UINT64_MAX;
  uint64_t greatest_start_ = 0;
  RangeFiller<Decimal> numbers_filler_{measures_.numbers_};
  std::array<RangeFiller<Instant>, 3> time_fillers_{RangeFiller(measures_.times_),
                                                    RangeFiller(measures_.month_first_times_),
                                                    RangeFiller(measures_.day_first_times_)};
};

void Measures::add(std::span<const Sighting> values, const Type& type) {
  if (values.empty()) return;
  Pass(*this, values, type).run();
  if (!is_for_schema_) return;
  for (const Sighting& seen : values) looks_.schema_types.note(seen.field);
}

void Measures::merge(const Measures& other) {
  looks_.merge(other.looks_);
  texts_.merge(other.texts_);
  numbers_.merge(other.numbers_);
  times_.merge(other.times_);
  month_first_times_.merge(other.month_first_times_);
  day_first_times_.merge(other.day_first_times_);
  has_fractions_ |= other.has_fractions_;
}

void Measures::finish(ColumnProfile& profile) const {
  Range<Instant> times = times_;
  times.merge(profile.is_day_first ? day_first_times_ : month_first_times_);
  switch (profile.type) {
    case ColumnType::number: describe(numbers_, profile); break;
    case ColumnType::time: describe(times, profile); break;
    case ColumnType::text: describe(texts_, profile); break;
  }
  if (profile.type != ColumnType::number || !has_fractions_) profile.histogram.widen_to_units();
  profile.has_fractions = has_fractions_;
  // Text may have a number that stands for none.
  if (profile.type == ColumnType::text) profile.lows = numbers_.lows;
}

}  // namespace mrclean
