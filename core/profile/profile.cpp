#include "core/profile/profile.h"

#include "core/base/characters.h"

namespace mrclean {

std::string shown_text(std::string_view kept) {
  if (kept.size() < kept_size) return std::string(kept);
  return std::string(whole_characters(kept.substr(0, kept_size - 1))) + "…";
}

Occurrence ColumnProfile::any_of(std::initializer_list<Trait> wanted, Occurrence any) const {
  for (const Trait trait : wanted) {
    const Occurrence& each = (*this)[trait];
    const uint64_t count = any.count + each.count;
    if (each.count > 0 && (any.count == 0 || each.first < any.first)) any = each;
    any.count = count;
  }
  return any;
}

}  // namespace mrclean
