#pragma once

#include <vector>

#include "cmd/spark/storage.h"

namespace mrclean::spark {

// Replaces each zip archive by its members. The launcher does this once, so that a task
// need open only the archives that it reads. Throws a usage error for an archive within an archive.
std::vector<StoredFile> with_members(const Storage& storage, std::vector<StoredFile> inputs);

}  // namespace mrclean::spark
