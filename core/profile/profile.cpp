#include "core/profile/profile.h"

#include "core/base/characters.h"

namespace mrclean {

std::string shown_text(std::string_view kept) {
  constexpr size_t longest_shown = 100;
  if (kept.size() <= longest_shown) return std::string(kept);
  return std::string(whole_characters(kept.substr(0, longest_shown))) + "…";
}

}  // namespace mrclean
