#include "core/expr/text_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "core/base/vector/lanes.h"

namespace mrclean::expr {

// At most a quarter full, so that few searches take a second probe.
TextIndex::TextIndex(size_t most_texts) : entries_(std::bit_ceil(4 * most_texts)) {}

bool TextIndex::add(std::string_view text) {
  const std::string_view padded = texts_.copy(text);
  Entry& entry = entries_[place_of(padded)];
  if (entry.number != absent) return false;
  entry = {padded.data(), static_cast<uint32_t>(padded.size()), count_++};
  return true;
}

size_t TextIndex::place_of(std::string_view padded) const {
  const size_t mask = entries_.size() - 1;
  for (size_t at = XXH3_64bits(padded.data(), padded.size()) & mask;; at = (at + 1) & mask) {
    const Entry& entry = entries_[at];
    if (entry.number == absent || equal_padded({entry.data, entry.size}, padded)) return at;
  }
}

}  // namespace mrclean::expr
