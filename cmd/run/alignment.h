#pragma once

#include <string>
#include <vector>

#include "core/data/encoder.h"
#include "formats/delimited/table_decoder.h"

namespace mrclean {

// What becomes of keys and columns that the first input's first rows do not have.
enum class LateColumns : uint8_t { ignored, refused };

// Finds the job's `used` columns among an input's `own` names, for its layout, and returns notes
// for the summary. Slot i of the job is job_names[i]. Throws a usage error where data would be
// lost.
std::vector<std::string> align_columns(std::string_view input, const std::vector<std::string>& own,
                                       const std::vector<std::string>& job_names,
                                       const std::vector<Column>& used, LateColumns late,
                                       TableLayout& layout);

}  // namespace mrclean
