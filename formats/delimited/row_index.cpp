#include "formats/delimited/row_index.h"

#include <cstring>

namespace mrclean {
namespace {

// Each bit moved to the next byte's place, across masks. `carry` is the bit that moves in.
uint64_t one_later(uint64_t mask, uint64_t& carry) {
  return mask << 1 | std::exchange(carry, mask >> 63);
}

using MaskPair = uint64_t __attribute__((vector_size(16)));

// The same for two masks. `earlier` is the pair before them, and becomes this one.
MaskPair one_later(MaskPair masks, MaskPair& earlier) {
  return masks << 1 | MaskPair{std::exchange(earlier, masks)[1], masks[0]} >> 63;
}

bool any_set(std::span<const uint64_t> masks) {
  uint64_t all = 0;
  for (const uint64_t mask : masks) all |= mask;
  return all != 0;
}

// The first mask in which a byte of `masks` is next to an edge or begins the text, with the later
// of the two bytes in `touching`; or else the number of masks.
size_t find_touching(std::span<const uint64_t> masks, const uint64_t* edges, uint64_t& touching) {
  uint64_t edge_carry = 1;
  uint64_t carry = 0;
  for (size_t i = 0; i < masks.size(); ++i) {
    touching =
        (masks[i] & one_later(edges[i], edge_carry)) | (edges[i] & one_later(masks[i], carry));
    if (touching != 0) return i;
  }
  return masks.size();
}

}  // namespace

// Leaves out the lines from the first odd byte on, and returns how many masks hold the others.
size_t RowIndex::stop_before(uint64_t odd_bytes, size_t mask) {
  ends_[mask] &= (odd_bytes & -odd_bytes) - 1;
  stopped_early_ = true;
  return mask + 1;
}

size_t RowIndex::stop_before_any(const Masks& odd_bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (odd_bytes[i] != 0) return stop_before(odd_bytes[i], i);
  }
  return count;
}

// Leaves one bit for each CRLF. These return how many masks hold records that may be read.
size_t RowIndex::mask_line_ends(std::string_view window, const Syntax& syntax, size_t count) {
  Masks returns;
  Masks feeds;
  kernels().match(window, '\r', '\r', returns.data());
  kernels().match(window, '\n', '\n', feeds.data());
  uint64_t carry = 0;
  for (size_t i = 0; i < count; ++i) {
    ends_[i] &= ~(feeds[i] & one_later(returns[i], carry));
    const uint64_t before_feeds = feeds[i] >> 1 | (i + 1 < count ? feeds[i + 1] << 63 : 0);
    const uint64_t lone_returns = returns[i] & ~before_feeds;
    if (syntax.is_cr_data && lone_returns != 0) return stop_before(lone_returns, i);
  }
  return count;
}

size_t RowIndex::mask_quoted_fields(Masks& quotes, const Syntax& syntax, size_t count) {
  const uint64_t line_ends_are_odd = syntax.quoting == Quoting::within_line ? UINT64_MAX : 0;
  if (count % 2 == 1) quotes[count] = stops_[count] = ends_[count] = 0;
  Masks inner_ends;
  Masks odd_bytes;
  MaskPair is_open{};  // all ones within a quoted field
  MaskPair last_stops{0, UINT64_MAX};
  MaskPair last_closers{};
  MaskPair any_doubled{};
  MaskPair any_odd{};
  for (size_t i = 0; i < count; i += 2) {
    const auto get = [i](const Masks& masks) { return MaskPair{masks[i], masks[i + 1]}; };
    const auto put = [i](Masks& masks, MaskPair pair) {
      std::memcpy(&masks[i], &pair, sizeof pair);
    };
    const MaskPair marks = get(quotes);
    const MaskPair stops = get(stops_);
    const MaskPair ends = get(ends_);
    // From each opening quote up to, but without, its closing one. A doubled quote closes and
    // opens.
    const MaskPair alone = between_pairs(marks);
    const MaskPair flips = -(alone >> 63);
    const MaskPair inside = alone ^ MaskPair { 0, flips[0] } ^ is_open;
    is_open ^= flips ^ MaskPair { flips[1], flips[0] };
    const MaskPair openers = marks & inside;
    const MaskPair after_closers = one_later(marks & ~inside, last_closers);
    const MaskPair stray_openers = openers & ~one_later(stops, last_stops) & ~after_closers;
    const MaskPair text_after_closers = after_closers & ~stops & ~openers;
    const MaskPair odd = stray_openers | text_after_closers | (ends & inside & line_ends_are_odd);
    any_doubled |= after_closers & openers;
    any_odd |= odd;
    put(odd_bytes, odd);
    put(inner_ends, ends & inside);
    put(stops_, stops & ~inside);
    put(ends_, ends & ~inside);
  }
  if ((any_odd[0] | any_odd[1]) != 0) count = stop_before_any(odd_bytes, count);
  has_doubled_quotes_ = (any_doubled[0] | any_doubled[1]) != 0;
  const auto inner = std::span(inner_ends).first(count);
  if (any_set(inner))
    inner_line_ends_[kernels().offsets(inner, inner_line_ends_.data())] = INT16_MAX;
  return count;
}

size_t RowIndex::stop_before_text_formula(std::string_view window, const Masks& quotes,
                                          size_t count) {
  Masks signs;
  kernels().match(window, '=', '=', signs.data());
  uint64_t stop_carry = 1;
  uint64_t sign_carry = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t leading_signs = signs[i] & one_later(stops_[i], stop_carry);
    const uint64_t openers = quotes[i] & one_later(leading_signs, sign_carry);
    if (openers != 0) return stop_before(openers, i);
  }
  return count;
}

bool RowIndex::begins_any_field(const Masks& masks, size_t count) const {
  uint64_t carry = 1;
  for (size_t i = 0; i < count; ++i) {
    if ((masks[i] & one_later(stops_[i], carry)) != 0) return true;
  }
  return false;
}

// At either end of a field, or next to a quote in one. It overwrites `quotes`.
bool RowIndex::has_spaces(std::string_view window, const Syntax& syntax, Masks& quotes,
                          size_t count) const {
  if (syntax.is_spaces()) return has_quoted_fields_;
  Masks spaces;
  kernels().match(window, ' ', syntax.is_tab() && !has_quoted_fields_ ? ' ' : '\t', spaces.data());
  for (size_t i = 0; has_quoted_fields_ && i < count; ++i) {
    spaces[i] &= ~stops_[i];
    quotes[i] |= stops_[i];
  }
  uint64_t touching = 0;
  return find_touching(std::span(spaces).first(count),
                       (has_quoted_fields_ ? quotes : stops_).data(), touching) < count;
}

void RowIndex::build(std::string_view window, const Syntax& syntax, bool look_for_spaces) {
  const Kernels& scan = kernels();
  const char separator = syntax.separator.front();
  size_t count = mask_count(window.size());
  Masks found;
  scan.match(window, separator, syntax.is_spaces() ? '\t' : separator, found.data());
  scan.match(window, '\n', '\r', ends_.data());
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) stops_[i] = found[i] | ends_[i];

  stopped_early_ = has_doubled_quotes_ = false;
  inner_line_ends_[0] = INT16_MAX;

  if (syntax.is_spaces()) {
    uint64_t touching = 0;
    const size_t mask = find_touching(std::span(found).first(count), stops_.data(), touching);
    if (mask < count) count = stop_before(touching, mask);
  }
  if (syntax.escapes != Escapes::none) {
    scan.match(window, '\\', '\\', found.data());
    count = stop_before_any(found, count);
  }
  // One pass rules out both quotes and CRs, as it does in most files.
  scan.match(window, syntax.quote, '\r', found.data());
  uint64_t returns = 0;
  uint64_t quotes = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const uint64_t here = found[i] & ends_[i];
    returns |= here;
    quotes |= found[i] ^= here;
  }
  if (returns != 0) count = mask_line_ends(window, syntax, count);
  // Until a field begins with one, quotes are plain text, as in 27".
  has_quoted_fields_ =
      quotes != 0 && syntax.quoting != Quoting::none && begins_any_field(found, count);
  if (has_quoted_fields_) {
    count = mask_quoted_fields(found, syntax, count);
  } else if (quotes != 0 && syntax.has_text_formulas) {
    count = stop_before_text_formula(window, found, count);
  }
  may_have_spaces_ = !look_for_spaces || has_spaces(window, syntax, found, count);
  field_ends_[0] = -1;
  field_count_ = scan.offsets(std::span(stops_).first(count), &field_ends_[1]);
  line_count_ = scan.offsets(std::span(ends_).first(count), line_ends_.data());
}

}  // namespace mrclean
