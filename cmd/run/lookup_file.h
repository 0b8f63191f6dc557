#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cmd/reading/reading_options.h"
#include "core/data/schema.h"

namespace mrclean {

struct LookupArgument {
  std::string file;
  std::vector<std::string> keys;        // as the job names them
  std::vector<std::string> table_keys;  // and as the table does
};

// Splits "FILE:a=b,c".
LookupArgument parse_lookup(const std::string& argument);

// Reads a table that has a header, or is JSON, and makes the step that joins it to a job. Any line
// that cannot be read is an error. Adds to `notes` what had to be assumed.
std::unique_ptr<Step> make_lookup(const LookupArgument& argument, const Settings& settings,
                                  const ReadingOptions& job_reading, Schema& job_schema,
                                  std::vector<std::string>& notes);

}  // namespace mrclean
