#pragma once

#include <string>

#include "core/system/file.h"

namespace mrclean {

// Gives `file` the mode and access lists of what is at `old_path`, if anything is, and its owner
// and group as far as this user may.
void keep_permissions(const std::string& old_path, const File& file);

}  // namespace mrclean
