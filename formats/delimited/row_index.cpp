#include "formats/delimited/row_index.h"

namespace mrclean {
namespace {

// Each bit moved to the next byte's place, across masks. `carry` is the bit that moves in.
uint64_t one_later(uint64_t mask, uint64_t& carry) {
  return mask << 1 | std::exchange(carry, mask >> 63);
}

// Sets the bits from each odd set bit up to the next set bit.
uint64_t between_pairs(uint64_t mask) {
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
}

bool any_set(std::span<const uint64_t> masks) {
  uint64_t all = 0;
  for (const uint64_t mask : masks) all |= mask;
  return all != 0;
}

}  // namespace

// Leaves out the lines from the first odd byte on, and returns how many masks hold the others.
size_t RowIndex::stop_before(uint64_t odd_bytes, size_t mask) {
  ends_[mask] &= (odd_bytes & -odd_bytes) - 1;
  stopped_early_ = true;
  return mask + 1;
}

// Returns how many masks hold lines that may be read.
size_t RowIndex::mask_quoted_fields(const Masks& quotes, size_t count) {
  uint64_t is_open = 0;  // all ones within a quoted field
  uint64_t stop_carry = 1;
  uint64_t closer_carry = 0;
  for (size_t i = 0; i < count; ++i) {
    // From each opening quote up to, but without, its closing one.
    const uint64_t inside = between_pairs(quotes[i]) ^ is_open;
    is_open = -(inside >> 63);
    const uint64_t openers = quotes[i] & inside;
    const uint64_t closers = quotes[i] & ~inside;
    const uint64_t field_starts = one_later(stops_[i], stop_carry);
    const uint64_t quoted_line_ends = ends_[i] & inside;
    const uint64_t text_after_closers = one_later(closers, closer_carry) & ~stops_[i];
    const uint64_t odd = quoted_line_ends | (openers & ~field_starts) | text_after_closers;
    stops_[i] &= ~inside;
    if (odd != 0) return stop_before(odd, i);
  }
  return count;
}

// The first mask in which a byte of `masks` is next to a stop, with the later of the two bytes in
// `touching`; or else `count`.
size_t RowIndex::find_touching(const Masks& masks, size_t count, uint64_t& touching) const {
  uint64_t stop_carry = 1;
  uint64_t carry = 0;
  for (size_t i = 0; i < count; ++i) {
    touching =
        (masks[i] & one_later(stops_[i], stop_carry)) | (stops_[i] & one_later(masks[i], carry));
    if (touching != 0) return i;
  }
  return count;
}

void RowIndex::build(std::string_view window, const Syntax& syntax, bool look_for_spaces) {
  const Kernels& scan = kernels();
  const char separator = syntax.separator.front();
  size_t count = mask_count(window.size());
  Masks found;
  scan.match(window, separator, syntax.is_spaces() ? '\t' : separator, found.data());
  scan.match(window, '\n', '\r', ends_.data());
  for (size_t i = 0; i < count; ++i) stops_[i] = found[i] | ends_[i];

  is_bare_ = true;
  stopped_early_ = false;
  uint64_t touching = 0;
  if (syntax.is_spaces()) {
    const size_t mask = find_touching(found, count, touching);
    if (mask < count) count = stop_before(touching, mask);
  }
  // One pass rules out both quotes and CRs, as it does in most files.
  scan.match(window, '"', '\r', found.data());
  const bool has_either = any_set(std::span(found).first(count));
  if (has_either && syntax.quoting != Quoting::none) {
    scan.match(window, '"', '"', found.data());
    is_bare_ = !any_set(std::span(found).first(count));
    if (!is_bare_) count = mask_quoted_fields(found, count);
  }
  if (is_bare_ && look_for_spaces && !syntax.is_spaces()) {
    scan.match(window, ' ', syntax.is_tab() ? ' ' : '\t', found.data());
    is_bare_ = find_touching(found, count, touching) == count;
  }
  if (has_either) {
    Masks feeds;
    scan.match(window, '\r', '\r', found.data());
    scan.match(window, '\n', '\n', feeds.data());
    uint64_t carry = 0;
    for (size_t i = 0; i < count; ++i) ends_[i] &= ~(feeds[i] & one_later(found[i], carry));
  }
  field_ends_[0] = UINT32_MAX;
  field_count_ = scan.offsets(std::span(stops_).first(count), &field_ends_[1]);
  line_count_ = scan.offsets(std::span(ends_).first(count), line_ends_.data());
}

}  // namespace mrclean
