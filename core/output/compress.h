#pragma once

#include <memory>
#include <string_view>

#include "core/output/output.h"

namespace mrclean {

inline constexpr size_t most_zstd_threads = 6;
inline constexpr size_t zstd_thread_memory = size_t{4} << 20;

// `output`, behind a compressor if `path` ends in .gz or .zst.
std::unique_ptr<Output> compress_by_name(std::unique_ptr<Output> output, std::string_view path,
                                         size_t threads = 1);

}  // namespace mrclean
