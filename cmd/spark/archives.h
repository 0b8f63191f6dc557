#pragma once

#include <vector>

#include "cmd/spark/storage.h"

namespace mrclean::spark {

// Puts its members in the place of each zip archive. The launcher does this once, so that a task
// need open only the archives that it reads. Throws a usage error for an archive within an archive.
std::vector<StoredFile> with_members(const Storage& storage, std::vector<StoredFile> inputs);

}  // namespace mrclean::spark
