#pragma once

#include <memory>
#include <string_view>

#include "core/output/output.h"

namespace mrclean {

// `compression` is ".gz", ".zst", or empty for none. The bytes do not depend on `threads`, nor on
// how the writes are cut.

// `output`, as one compressed stream.
std::unique_ptr<Output> compressed(std::unique_ptr<Output> output, std::string_view compression,
                                   size_t threads = 1);
// `output`, with a stream for each of its parts.
std::unique_ptr<Output> compressed_in_parts(std::unique_ptr<Output> output,
                                            std::string_view compression, size_t threads);

// About the most that one of those takes.
size_t compressor_memory(std::string_view compression, size_t threads);

}  // namespace mrclean
