#pragma once

#include <cstdint>
#include <string_view>

#include "formats/delimited/table_decoder.h"

namespace mrclean {

// Adds the records of padded `text` to the batch, and calls `flush` whenever that is full. Returns
// the number of lines.
uint32_t read_chunk(std::string_view text, const TableLayout& layout, const RepeatedHeader& header,
                    Batch& batch, const Flush& flush);

}  // namespace mrclean
