#pragma once

#include <string>
#include <vector>

#include "core/value/column_evidence.h"
#include "formats/json/first_rows.h"

namespace mrclean {

// How the first objects of an input spell their strings.
struct JsonSpellings {
  std::vector<std::string> paths;  // such as a or a.b, one for each of the columns below
  Spellings spellings;
};

JsonSpellings find_json_spellings(const JsonFirstRows& rows, const Dialect& dialect,
                                  UsualSpelling likely);

}  // namespace mrclean
