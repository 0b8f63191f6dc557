#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/data/slot.h"

// A job is bound to the keys that the first rows of JSON have. A key that first comes later is
// "late". Where a step would have acted on it, had it come in time, the run must end.
namespace mrclean {

// Gives the message for a key that must end the run, and an empty one for any other. All workers
// call it at once.
using KeyObjection = std::function<std::string(std::string_view key)>;

// Asks for each key of the objects in a slot to be put to an objection.
struct KeyGuard {
  Slot objects;
  KeyObjection objection;
  bool minds_empty_values = true;  // whether a key counts if its value is null or {}
};

}  // namespace mrclean
