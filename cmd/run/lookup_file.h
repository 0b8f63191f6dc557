#pragma once

#include <string>

#include "cmd/reading/reading_options.h"
#include "core/steps/lookup.h"

namespace mrclean {

struct LookupArgument {
  std::string file;
  std::string key;
};

// Splits "FILE:KEY".
LookupArgument parse_lookup(const std::string& argument);

// Reads a small table that has a header, or is JSON. Any line that cannot be read is an error.
LookupTable load_lookup(const LookupArgument& argument, const std::string& encoding,
                        const ReadingOptions& job_reading);

}  // namespace mrclean
