#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/value/field_style.h"

namespace mrclean {

// Gives the compact JSON that a text spells, in the arena, or else an absent field.
using ParseJson = std::function<Field(std::string_view text, Arena& arena)>;

// The step of "a=LIST". It makes a row of each item. JSON strings get the `style`.
std::unique_ptr<Step> make_explode(std::string_view argument, Schema& schema, Carried carried,
                                   FieldStyle style, ParseJson parse_json);

}  // namespace mrclean
