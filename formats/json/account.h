#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/data/watch.h"

// The account, as --report, --rejects and --changes write it.
namespace mrclean {

std::string report_json(const Tally& tally, std::span<const Rule> rules = {},
                        std::span<const ChangingStep> changing_steps = {});

// A line of either list about a row of that file, up to the number of the row's line. That number
// and a comma follow. For a group's row, the start is only the brace.
std::string start_of_line_json(std::string_view file);

// These append the rest of a line. `column` is null if none is to blame.
void append_discard_json(Bytes& out, const Discard& discard, const std::string* column,
                         std::span<const Rule> rules);
void append_change_json(Bytes& out, const Change& change);

}  // namespace mrclean
