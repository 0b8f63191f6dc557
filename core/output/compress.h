#pragma once

#include <memory>
#include <string_view>

#include "core/output/output.h"

namespace mrclean {

// `compression` is ".gz", ".zst", or empty for none. The bytes do not depend on `threads`, nor on
// how the writes are cut.

// Wraps `output` so that all that is written to it is one compressed stream.
std::unique_ptr<Output> compressed(std::unique_ptr<Output> output, std::string_view compression,
                                   size_t threads = 1);
// Wraps `output` so that each of its parts is a compressed stream of its own.
std::unique_ptr<Output> compressed_in_parts(std::unique_ptr<Output> output,
                                            std::string_view compression, size_t threads);

// About the most memory that one compressed output takes.
size_t compressor_memory(std::string_view compression, size_t threads);

}  // namespace mrclean
