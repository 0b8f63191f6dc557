#pragma once

#include <memory>
#include <string>

#include "core/io/output.h"
#include "core/io/place.h"

namespace mrclean {

// A file for each part. It holds at most two open for each thread that is writing.
std::unique_ptr<Output> make_folder_output(Place target, std::string extension, bool sync);

}  // namespace mrclean
