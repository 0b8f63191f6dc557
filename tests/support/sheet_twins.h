#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mrclean {

// The text of a sheet with this XML, or nothing if it is refused. The XML arrives `block` bytes at
// a time. The workbook has three shared strings, and a style for each kind of number.
std::optional<std::string> sheet_text(std::string_view xml, size_t block, bool expat_only);

}  // namespace mrclean
