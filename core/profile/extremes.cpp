#include "core/profile/extremes.h"

#include <algorithm>
#include <cstring>

namespace mrclean {

void Extremes::add(std::span<Candidate> candidates) {
  if (candidates.empty()) return;
  // A column that only rises or falls has nothing but candidates.
  if (std::ranges::is_sorted(candidates, {}, &Candidate::value)) std::ranges::reverse(candidates);
  if (!std::ranges::is_sorted(candidates, std::greater(), &Candidate::value))
    std::ranges::sort(candidates, std::greater(), &Candidate::value);
  std::array<Entry, limit> fresh;
  size_t count = 0;
  for (const auto& [value, seen] : candidates) {
    const bool is_new = count == 0 || fresh[count - 1].value != value;
    if (is_new && count == limit) break;
    Entry& entry = fresh[(count += is_new) - 1];
    entry.count = (is_new ? 0 : entry.count) + seen->count;
    if (!is_new && entry.first.position <= seen->place->position) continue;
    entry.value = value;
    entry.first = *seen->place;
    std::memcpy(entry.text.data(), seen->field.data, entry.text.size());
    entry.size = static_cast<uint8_t>(std::min<size_t>(seen->field.size, entry.text.size()));
  }
  merge(std::span(fresh).first(count));
}

void Extremes::merge(std::span<const Entry> others) {
  std::array<Entry, limit> merged;
  size_t count = 0;
  for (std::span<const Entry> own = entries_; count < limit && !(own.empty() && others.empty());
       ++count) {
    const bool takes_own = !own.empty() && (others.empty() || own[0].value >= others[0].value);
    const bool takes_other = !others.empty() && (own.empty() || others[0].value >= own[0].value);
    merged[count] = !takes_other || (takes_own && own[0].first.position < others[0].first.position)
                        ? own[0]
                        : others[0];
    if (takes_own && takes_other) merged[count].count = own[0].count + others[0].count;
    own = own.subspan(takes_own);
    others = others.subspan(takes_other);
  }
  entries_.assign(merged.begin(), merged.begin() + count);
  if (count == limit) threshold_ = entries_.back().value;
}

}  // namespace mrclean
