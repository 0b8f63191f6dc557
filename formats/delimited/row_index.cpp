// A window's bytes are classed into masks of one bit for each byte: separators, line ends, quotes.
// Whole masks are then combined with shifts and logic, so that no branch depends on a byte. The
// separators within quotes are cleared, and the bits that remain are written out as offsets. A byte
// that these rules cannot judge is called odd, and the index ends at the last line before it.

#include "formats/delimited/row_index.h"

#include <bit>
#include <cassert>

#include "formats/delimited/separator_masks.h"

namespace mrclean {
namespace {

constexpr Offset past_window = INT16_MAX;

// Whether a byte of `masks` is next to an edge, or begins the text.
bool touches_edge(std::span<const uint64_t> masks, const uint64_t* edges) {
  uint64_t edge_carry = 1;
  uint64_t carry = 0;
  for (size_t i = 0; i < masks.size(); ++i) {
    const uint64_t after_edges = masks[i] & one_later(edges[i], edge_carry);
    const uint64_t before_edges = edges[i] & one_later(masks[i], carry);
    if ((after_edges | before_edges) != 0) return true;
  }
  return false;
}

// A code may stand for a byte that leaves the text no longer UTF-8, which rejects the whole row.
bool may_begin_code(char escaped) {
  return (escaped >= '1' && escaped <= '7') || escaped == 'x' || (escaped & 0x80) != 0;
}

}  // namespace

bool RowIndex::can_read(const Syntax& syntax) {
  const std::string& separator = syntax.separator;
  if (syntax.escapes != Escapes::none && separator.find('\\') != separator.npos) return false;
  if (separator.size() == 1) return !(syntax.skips_space && syntax.is_spaces());
  return separator.size() < mask_bytes && !syntax.skips_space &&
         separator.find_first_of({syntax.quote, '\r', '\n'}) == separator.npos;
}

// Leaves out the lines from the first odd byte on.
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

// Leaves one bit for each CRLF.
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

// Takes the escaped quotes out of `quotes`. Backslashes are few, so it goes from one to the next.
size_t RowIndex::mask_escapes(std::string_view window, const Syntax& syntax, Masks& quotes,
                              size_t count) {
  Masks backslashes;
  kernels().match(window, '\\', '\\', backslashes.data());
  for (size_t i = 0; i < count; ++i) {
    while (backslashes[i] != 0) {
      has_escapes_ = true;
      const uint64_t backslash = backslashes[i] & -backslashes[i];
      backslashes[i] ^= backslash;
      const size_t escaped = i * mask_bytes + static_cast<size_t>(std::countr_zero(backslash)) + 1;
      if (escaped >= window.size()) break;
      const size_t mask = escaped / mask_bytes;
      const uint64_t bit = uint64_t{1} << escaped % mask_bytes;
      const bool is_odd = (stops_[mask] & bit) != 0 || may_begin_code(window[escaped]);
      if (is_odd && syntax.escapes == Escapes::all) return stop_before(backslash, i);
      backslashes[mask] &= ~bit;
      quotes[mask] &= ~bit;
    }
  }
  return count;
}

size_t RowIndex::mask_quoted_fields(Masks& quotes, const Syntax& syntax, size_t count) {
  static_assert(widest_window / mask_bytes % quote_mask_step == 0);
  Masks inner_ends;
  Masks strays;
  const QuoteFindings found = kernels().clear_quoted(
      {count, quotes.data(), stops_.data(), ends_.data(), inner_ends.data(), strays.data()});
  has_doubled_quotes_ = found.has_doubled_quotes;
  if (found.has_strays) count = stop_before_any(strays, count);
  if (!found.has_inner_ends) return count;
  if (syntax.quoting == Quoting::within_line) return stop_before_any(inner_ends, count);
  const size_t size =
      kernels().offsets(std::span(inner_ends).first(count), inner_line_ends_.data());
  inner_line_ends_[size] = past_window;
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

// Whether a space stands at either end of a field, or next to a quote. It overwrites `quotes`.
bool RowIndex::has_spaces(std::string_view window, const Syntax& syntax, Masks& quotes,
                          size_t count) const {
  if (syntax.is_spaces()) return has_quoted_fields_;
  Masks spaces;
  kernels().match(window, ' ', syntax.is_tab() && !has_quoted_fields_ ? ' ' : '\t', spaces.data());
  for (size_t i = 0; has_quoted_fields_ && i < count; ++i) {
    spaces[i] &= ~stops_[i];
    quotes[i] |= stops_[i];
  }
  return touches_edge(std::span(spaces).first(count),
                      (has_quoted_fields_ ? quotes : stops_).data());
}

void RowIndex::build(std::string_view window, const Syntax& syntax, bool look_for_spaces) {
  assert(can_read(syntax) && !window.empty() && window.size() <= widest_window);
  const Kernels& scan = kernels();
  size_t count = mask_count(window.size());
  stopped_early_ = false;
  has_doubled_quotes_ = false;
  has_escapes_ = false;
  inner_line_ends_[0] = past_window;

  Masks separators;
  Masks separator_tails;
  match_separators(window, syntax, separators.data(), separator_tails.data());
  scan.match(window, '\n', '\r', ends_.data());
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) stops_[i] = separators[i] | ends_[i];

  // One pass rules out both quotes and CRs, as it does in most files.
  Masks quotes;
  scan.match(window, syntax.quote, '\r', quotes.data());
  uint64_t any_return = 0;
  uint64_t any_quote = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    const uint64_t returns = quotes[i] & ends_[i];
    quotes[i] ^= returns;
    any_return |= returns;
    any_quote |= quotes[i];
  }
  if (syntax.escapes != Escapes::none) count = mask_escapes(window, syntax, quotes, count);
  if (any_return != 0) count = mask_line_ends(window, syntax, count);
  // Until a field begins with one, quotes are plain text, as in 27".
  has_quoted_fields_ =
      any_quote != 0 && syntax.quoting != Quoting::none && begins_any_field(quotes, count);
  if (has_quoted_fields_) {
    count = mask_quoted_fields(quotes, syntax, count);
  } else if (any_quote != 0 && syntax.has_text_formulas) {
    count = stop_before_text_formula(window, quotes, count);
  }
  may_have_spaces_ = !look_for_spaces || has_escapes_ || has_spaces(window, syntax, quotes, count);

  // So far, every byte of a separator was a stop, since a quote may follow the last.
  has_margins_ = has_separator_tails(syntax);
  if (has_margins_) {
    for (size_t i = 0; i < count; ++i) stops_[i] &= ~separator_tails[i];
  } else if (syntax.is_spaces()) {
    has_margins_ = keep_last_spaces(std::span(stops_).first(count), separators.data());
  }
  field_ends_[0] = -1;
  field_count_ = scan.offsets(std::span(stops_).first(count), &field_ends_[1]);
  line_count_ = scan.offsets(std::span(ends_).first(count), line_ends_.data());
}

}  // namespace mrclean
