#pragma once

#include <string_view>

#include "core/data/decoder.h"

// An input's footer is the records that --skip-last drops, with the rows of bare separators before
// and after them. All text here is padded, whole records.
namespace mrclean {

struct FooterStart {
  size_t offset;
  size_t records_end;  // after this, the footer has only blank lines, comments and bare separators
};

// Where a footer of `record_count` records would begin, if the input ended with `text`.
FooterStart find_footer(std::string_view text, size_t record_count, const Decoder& decoder);

// Counts each record of `footer`, whose first line is batch.tally().lines.
void drop_footer(std::string_view footer, const Decoder& decoder, Batch& batch, const Flush& flush);

}  // namespace mrclean
