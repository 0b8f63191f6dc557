#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/encoder.h"

namespace mrclean {

enum class TableStyle : uint8_t {
  tsv,
  ragged_tsv,  // absent fields are left out
  csv,
  excel_csv,  // a byte-order mark, and an apostrophe before text that would be a formula
  lines,      // tabs, and never a quote
};

// The `header` is written unless it is empty. A `separator` replaces the style's own.
std::unique_ptr<Encoder> make_table_encoder(TableStyle style, std::vector<Slot> slots,
                                            std::vector<std::string> header = {},
                                            std::string_view separator = {});

}  // namespace mrclean
