#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/data/tally.h"

// The account, as --report and --rejects write it.
namespace mrclean {

std::string report_json(const Tally& tally);

// Appends one line. `line` counts from 1, and `column` is null if none is to blame.
void append_discard_json(Bytes& out, std::string_view file, uint64_t line, const Discard& discard,
                         const std::string* column);

}  // namespace mrclean
