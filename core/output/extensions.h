#pragma once

#include <string>
#include <string_view>

#include "core/base/extension.h"

namespace mrclean {

// ".gz" or ".zst" if the path asks for that, or nothing.
std::string compression_of(std::string_view path);
// The extension that tells the format: ".csv" for both a.csv and a.csv.gz.
std::string format_extension_of(std::string_view path);

// Throws a usage error if the name promises a format that is not written here.
void refuse_foreign_format(std::string_view path);

}  // namespace mrclean
