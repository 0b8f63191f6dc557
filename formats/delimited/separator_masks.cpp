#include "formats/delimited/separator_masks.h"

#include <algorithm>
#include <cassert>

namespace mrclean {
namespace {

// Leaves in `starts` the places where all bytes of the separator follow each other.
void match_starts(std::string_view window, std::string_view separator, uint64_t* starts,
                  uint64_t* scratch) {
  const size_t count = mask_count(window.size());
  kernels().match(window, separator.front(), separator.front(), starts);
  for (size_t at = 1; at < separator.size(); ++at) {
    scratch[count - 1] = 0;  // the shorter text may have one mask less
    kernels().match(window.substr(std::min(at, window.size())), separator[at], separator[at],
                    scratch);
    for (size_t i = 0; i < count; ++i) starts[i] &= scratch[i];
  }
}

// Matches may overlap, as || does in a||||b. The earlier one counts, as it does in split_record.
void match_long_separators(std::string_view window, std::string_view separator, uint64_t* all,
                           uint64_t* tails) {
  assert(separator.size() < mask_bytes);
  match_starts(window, separator, all, tails);
  const uint64_t separator_bits = (uint64_t{1} << separator.size()) - 1;
  uint64_t overhang = 0;  // of a separator that began in the mask before
  for (size_t i = 0; i < mask_count(window.size()); ++i) {
    Uint128 covered = overhang;
    uint64_t starts = 0;
    for (uint64_t rest = all[i] & ~overhang; rest != 0; rest &= ~static_cast<uint64_t>(covered)) {
      const uint64_t start = rest & -rest;
      starts |= start;
      covered |= Uint128{start} * separator_bits;
    }
    all[i] = static_cast<uint64_t>(covered);
    tails[i] = all[i] & ~starts;
    overhang = static_cast<uint64_t>(covered >> 64);
  }
}

void add_following_spaces(std::string_view window, uint64_t* all, uint64_t* tails) {
  kernels().match(window, ' ', ' ', tails);
  uint64_t carry = 0;
  for (size_t i = 0; i < mask_count(window.size()); ++i) {
    tails[i] &= one_later(all[i], carry);
    all[i] |= tails[i];
  }
}

}  // namespace

void match_separators(std::string_view window, const Syntax& syntax, uint64_t* all,
                      uint64_t* tails) {
  if (syntax.separator.size() > 1)
    return match_long_separators(window, syntax.separator, all, tails);
  const char separator = syntax.separator.front();
  kernels().match(window, separator, syntax.is_spaces() ? '\t' : separator, all);
  if (syntax.skips_space) add_following_spaces(window, all, tails);
}

bool keep_last_spaces(std::span<uint64_t> stops, const uint64_t* spaces) {
  uint64_t line_carry = 1;  // the window begins a line
  uint64_t sum_carry = 0;
  uint64_t any_removed = 0;
  for (size_t i = 0; i < stops.size(); ++i) {
    const uint64_t separating = spaces[i] & stops[i];  // not those within quotes
    const uint64_t line_starts = one_later(stops[i] & ~separating, line_carry);
    // Adding a bit at the start of a run carries through it, and so clears the run.
    const Uint128 sum = Uint128{separating} + (line_starts & separating) + sum_carry;
    sum_carry = static_cast<uint64_t>(sum >> 64);
    const uint64_t indents = separating & ~static_cast<uint64_t>(sum);

    const uint64_t next_mask = i + 1 < stops.size() ? stops[i + 1] : 0;
    const uint64_t before_stops = stops[i] >> 1 | next_mask << 63;
    const uint64_t removed = indents | (separating & before_stops);
    stops[i] &= ~removed;
    any_removed |= removed;
  }
  return any_removed != 0;
}

}  // namespace mrclean
