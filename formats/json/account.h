#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/data/audit.h"

// The account, as --report, --rejects and --changes write it.
namespace mrclean {

std::string report_json(const Tally& tally, std::span<const Rule> rules = {},
                        std::span<const ChangingStep> changing_steps = {});

// The start of a line of --rejects or --changes about a row of `file`, up to the colon after
// "line". The caller appends the line's number and a comma. For a group's row, which comes from no
// one line, the caller writes only the opening brace instead.
std::string start_of_line_json(std::string_view file);

// These append the rest of a line. `column` is null if none is to blame.
void append_discard_json(Bytes& out, const Discard& discard, const std::string* column,
                         std::span<const Rule> rules);
void append_change_json(Bytes& out, const Change& change);

}  // namespace mrclean
