#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/data/watch.h"

// The account, as --report and --rejects write it.
namespace mrclean {

std::string report_json(const Tally& tally, std::span<const Rule> rules = {});

// Appends one line. `column` is null if none is to blame.
void append_discard_json(Bytes& out, std::string_view file, const Discard& discard,
                         const std::string* column, std::span<const Rule> rules);

}  // namespace mrclean
