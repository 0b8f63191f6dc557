#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/data/schema.h"
#include "core/data/step.h"

namespace mrclean {

// Makes a row of each of the columns, which must already be out of the schema. Adds the two columns
// that hold each one's name and value.
std::unique_ptr<Step> make_unpivot(std::span<const Column> columns, const std::string& name,
                                   const std::string& value, Schema& schema, Carried carried);

}  // namespace mrclean
