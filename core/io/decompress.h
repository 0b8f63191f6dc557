#pragma once

#include <string>

#include "core/io/stream.h"

namespace mrclean {

// What `input` holds if it begins as gzip or zstd does, else null with `input` left as it was.
// Errors call it `name`.
std::unique_ptr<Stream> decompress(Lookahead& input, const std::string& name);

}  // namespace mrclean
