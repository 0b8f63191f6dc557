#pragma once

#include <string>
#include <vector>

#include "core/value/column_evidence.h"
#include "formats/json/decoder.h"

namespace mrclean {

// Which order of dates and which decimal mark the strings in an input's first objects have.
struct JsonSpellings {
  std::vector<std::string> paths;  // such as a or a.b, sorted; one for each of spellings.columns
  Spellings spellings;
};

JsonSpellings find_json_spellings(const JsonFirstRows& rows, const Dialect& dialect,
                                  UsualSpelling likely);

// Lists the layout's columns and places whose strings are of another kind than its style gives.
std::vector<OwnKind> own_kinds(const JsonSpellings& found, const JsonLayout& layout);

}  // namespace mrclean
