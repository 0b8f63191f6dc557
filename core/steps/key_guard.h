#pragma once

#include <memory>

#include "core/data/late_keys.h"
#include "core/data/step.h"

namespace mrclean {

// Ends the run with a usage error at the first key that the guard objects to.
std::unique_ptr<Step> make_key_guard(KeyGuard guard);

}  // namespace mrclean
