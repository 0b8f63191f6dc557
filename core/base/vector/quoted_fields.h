#pragma once

#include <cstddef>
#include <cstdint>

namespace mrclean {

// Masks of delimited text that begins at a record, with a bit for each byte. Each array has room
// for a whole number of quote_mask_step masks.
struct QuoteMasks {
  size_t count;
  uint64_t* quotes;
  uint64_t* stops;  // the separators and the line ends; those within quotes are cleared
  uint64_t* ends;   // the line ends alone; those within quotes are cleared
  // These two are only written.
  uint64_t* inner_ends;  // the line ends within quotes
  uint64_t* strays;  // the bytes at which a quote turns out neither to wrap a field nor be doubled
};

inline constexpr size_t quote_mask_step = 8;

struct QuoteFindings {
  bool has_doubled_quotes = false;
  bool has_inner_ends = false;
  bool has_strays = false;  // may also be set by a quote that closes the very last byte
};

// The forms of Kernels::clear_quoted.
QuoteFindings clear_quoted_scalar(const QuoteMasks& masks);
QuoteFindings clear_quoted_baseline(const QuoteMasks& masks);
QuoteFindings clear_quoted_avx2(const QuoteMasks& masks);
QuoteFindings clear_quoted_avx512(const QuoteMasks& masks);

}  // namespace mrclean
