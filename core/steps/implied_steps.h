#pragma once

#include <memory>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/value/field_style.h"

// The steps that a schema asks for by itself.
namespace mrclean {

// Takes a value out of nested JSON, or puts one in, or drops one.
std::unique_ptr<Step> make_nested_step(const NestedSlot& nested, FieldStyle style);
// Counts how a column's values fit each way of reading them, and which have odd spaces.
std::unique_ptr<Step> make_census_step(Slot slot, const Census& census);

}  // namespace mrclean
