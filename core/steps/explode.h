#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/regex/regex.h"
#include "core/value/field_style.h"

namespace mrclean {

// Gives the compact JSON that a text spells, in the arena, or else an absent field.
using ParseJson = std::function<Field(std::string_view text, Arena& arena)>;

// One list of an --explode. Without a separator or a regex, it is a JSON array.
struct ExplodedList {
  Column target;  // gets the items; its slot is no_slot unless a list of columns named it
  Slot list = no_slot;
  Slot separator = no_slot;
  std::optional<Regex> regex{};
  std::optional<Type> source{};  // of the column that holds the array
  Slot item = no_slot;
};

// An --explode takes two steps. This one computes the lists of "a=LIST,b=LIST".
struct ExplodedLists {
  std::vector<ExplodedList> lists;
  std::unique_ptr<Step> step;
};
ExplodedLists compute_lists(std::string_view argument, Schema& schema, const ParseJson& parse_json);

// Makes the second step, which gives a row of each item, going along the lists in step. JSON
// strings get the `style`.
std::unique_ptr<Step> make_explode(std::vector<ExplodedList> lists, Schema& schema, Carried carried,
                                   FieldStyle style);

}  // namespace mrclean
