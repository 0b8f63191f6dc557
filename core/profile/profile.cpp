#include "core/profile/profile.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {

std::string shown_text(std::string_view kept) {
  if (kept.size() < kept_size) return std::string(kept);
  return std::string(whole_characters(kept.substr(0, kept_size - 1))) + "…";
}

Cases Looks::any_of(std::initializer_list<Trait> wanted) const {
  Cases any;
  for (const Trait trait : wanted) any += (*this)[trait];
  return any;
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
  placeholders.merge(other.placeholders);
  shapes.merge(other.shapes);
  units.merge(other.units);
}

}  // namespace mrclean
