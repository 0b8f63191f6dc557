#pragma once

#include <string>
#include <vector>

#include "core/value/column_evidence.h"
#include "formats/json/decoder.h"

namespace mrclean {

// How the first objects of an input spell their strings.
struct JsonSpellings {
  std::vector<std::string> paths;  // such as a or a.b, in order; one for each of the columns below
  Spellings spellings;
};

JsonSpellings find_json_spellings(const JsonFirstRows& rows, const Dialect& dialect,
                                  UsualSpelling likely);

// For those of the layout's columns and places whose strings differ from its style.
std::vector<OwnKind> own_kinds(const JsonSpellings& found, const JsonLayout& layout);

}  // namespace mrclean
