#pragma once

#include <memory>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/value/field_style.h"

namespace mrclean {

// The steps that a schema asks for by itself.

std::unique_ptr<Step> make_nested_step(const NestedSlot& nested, FieldStyle style);
std::unique_ptr<Step> make_census_step(Slot slot, const Census& census);

}  // namespace mrclean
