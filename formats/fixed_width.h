#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/decoder.h"
#include "core/value/field_style.h"

namespace mrclean {

struct FixedColumn {
  std::string name;
  size_t start = 0;                 // in bytes, from 0
  size_t size = std::string::npos;  // npos for the rest of the line, which may be nothing
};

// Reads "year@16-19", "quality@93" or "note@94-", with bytes counted from 1.
FixedColumn parse_fixed_column(std::string_view text);

// Slot i is column i, and only the `used` ones are filled. A line that ends before any column does
// is field-count.
std::unique_ptr<Decoder> make_fixed_width_decoder(const std::vector<FixedColumn>& columns,
                                                  const std::vector<Column>& used,
                                                  FieldStyle style);

}  // namespace mrclean
