#include "core/profile/profile.h"

#include <algorithm>
#include <functional>

#include "core/base/characters.h"

namespace mrclean {
namespace {

Cases times_where(const Looks& looks, const std::function<bool(TimeStyle)>& is_wanted) {
  Cases times;
  for (size_t i = 0; i < looks.time_styles.size(); ++i) {
    if (is_wanted(TimeStyle::at(i))) times += looks.time_styles[i];
  }
  return times;
}

}  // namespace

std::string shown_text(std::string_view kept) {
  constexpr size_t longest_shown = 100;
  if (kept.size() <= longest_shown) return std::string(kept);
  return std::string(whole_characters(kept.substr(0, longest_shown))) + "…";
}

Cases Looks::any_of(std::initializer_list<Trait> wanted) const {
  Cases any;
  for (const Trait trait : wanted) any += (*this)[trait];
  return any;
}

Cases Looks::times_with(TimeStyle::Date date) const {
  return times_where(*this, [&](TimeStyle style) { return style.date == date; });
}

Cases Looks::times_with(TimeStyle::Clock clock) const {
  return times_where(*this, [&](TimeStyle style) { return style.clock == clock; });
}

Cases Looks::times_with(TimeStyle::Date date, TimeStyle::Clock clock) const {
  return times_where(*this,
                     [&](TimeStyle style) { return style.date == date && style.clock == clock; });
}

void Looks::note_prefix(std::string_view text) {
  if (!prefix) prefix = text.substr(0, kept_size);
  if (text.starts_with(*prefix)) return;
  prefix->erase(std::ranges::mismatch(*prefix, text).in1, prefix->end());
}

void Looks::merge(const Looks& other) {
  const auto add = [](auto& own, const auto& others) {
    for (size_t i = 0; i < others.size(); ++i) own[i] += others[i];
  };
  digits.resize(std::max(digits.size(), other.digits.size()));
  time_styles.resize(std::max(time_styles.size(), other.time_styles.size()));
  add(traits, other.traits);
  add(digits, other.digits);
  add(time_styles, other.time_styles);
  add(amount_fits, other.amount_fits);
  has_seconds |= other.has_seconds;
  has_short_years |= other.has_short_years;
  if (other.prefix) note_prefix(*other.prefix);
  schema_types.merge(other.schema_types);
  null_words.merge(other.null_words);
  is_read_with_comma |= other.is_read_with_comma;
  is_read_day_first |= other.is_read_day_first;
  texts.merge(other.texts);
  placeholders.merge(other.placeholders);
  shapes.merge(other.shapes);
  units.merge(other.units);
}

}  // namespace mrclean
