#pragma once

#include <memory>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/value/field_style.h"

namespace mrclean {

// Replaces each column of JSON objects by a column for each leaf that is known of it. Other leaves
// go on as late keys. Strings get the `style`. With `has_given_columns`, the user has named the
// input's keys, so that the others are no loss.
std::unique_ptr<Step> make_flatten(Schema& schema, FieldStyle style, bool has_given_columns);

}  // namespace mrclean
