#include "core/profile/format_counts.h"

#include <algorithm>
#include <functional>
#include <span>

namespace mrclean {
namespace {

Cases times_where(const FormatCounts& formats, const std::function<bool(TimeStyle)>& is_wanted) {
  Cases times;
  for (size_t i = 0; i < formats.time_styles.size(); ++i) {
    if (is_wanted(TimeStyle::at(i))) times += formats.time_styles[i];
  }
  return times;
}

// `sums` must be at least as long as `added`.
void add_each(auto& sums, const auto& added) {
  for (size_t i = 0; i < added.size(); ++i) sums[i] += added[i];
}

}  // namespace

Cases FormatCounts::any_of(std::initializer_list<Trait> wanted) const {
  Cases any;
  for (const Trait trait : wanted) any += (*this)[trait];
  return any;
}

Cases FormatCounts::times_with(TimeStyle::Date date) const {
  return times_where(*this, [&](TimeStyle style) { return style.date == date; });
}

Cases FormatCounts::times_with(TimeStyle::Clock clock) const {
  return times_where(*this, [&](TimeStyle style) { return style.clock == clock; });
}

Cases FormatCounts::times_with(TimeStyle::Date date, TimeStyle::Clock clock) const {
  return times_where(*this,
                     [&](TimeStyle style) { return style.date == date && style.clock == clock; });
}

uint64_t FormatCounts::count_not_null() const {
  uint64_t fields = 0;
  for (const Cases& each : std::span(traits).first(exclusive_trait_count)) fields += each.count;
  return fields - (*this)[Trait::null].count;
}

void FormatCounts::note_prefix(std::string_view text) {
  if (!prefix) prefix = text.substr(0, kept_size);
  prefix->erase(std::ranges::mismatch(*prefix, text).in1, prefix->end());
}

void FormatCounts::merge(const FormatCounts& other) {
  add_each(traits, other.traits);

  digits.resize(std::max(digits.size(), other.digits.size()));
  add_each(digits, other.digits);
  has_fractions |= other.has_fractions;
  is_read_with_comma |= other.is_read_with_comma;

  time_styles.resize(std::max(time_styles.size(), other.time_styles.size()));
  add_each(time_styles, other.time_styles);
  has_seconds |= other.has_seconds;
  has_short_years |= other.has_short_years;
  is_read_day_first |= other.is_read_day_first;

  if (other.prefix) note_prefix(*other.prefix);
  placeholders.merge(other.placeholders);
  texts.merge(other.texts);
  shapes.merge(other.shapes);
  units.merge(other.units);
  add_each(amount_fits, other.amount_fits);

  schema_types.merge(other.schema_types);
  null_words.merge(other.null_words);
}

}  // namespace mrclean
