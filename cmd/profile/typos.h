#pragma once

#include "cmd/profile/spellings.h"

namespace mrclean {

// Finds the rare spellings that lie a few slips of the hand from a common one. `spellings` must
// have the commonest first.
Replacements find_typos(const Spellings& spellings);

}  // namespace mrclean
