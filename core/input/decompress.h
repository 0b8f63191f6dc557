#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/input/stream.h"

// The compressed formats. In each function, errors call the input `name`.
namespace mrclean {

// What one decompressor may use.
struct UnpackLimits {
  uint64_t memory = 0;  // for its window, unless that is always allowed
  size_t threads = 1;
};

// What `input` holds if it begins as gzip, zstd, bzip2 or xz does. Otherwise null, and `input` is
// left as it was.
std::unique_ptr<Stream> decompress(Lookahead& input, const std::string& name, UnpackLimits limits);

// Deflate with no header and no checksum, as in a zip archive.
std::unique_ptr<Stream> read_deflate(Lookahead input, const std::string& name);

std::unique_ptr<Stream> read_bzip2(Lookahead input, const std::string& name, UnpackLimits limits);

bool begins_xz(Lookahead& input);
std::unique_ptr<Stream> read_xz(Lookahead input, const std::string& name, UnpackLimits limits);

inline constexpr size_t zstd_header_size = 18;
// What the frame that begins so must hold in memory, or 0.
uint64_t zstd_window(std::string_view header);
uint64_t zstd_window(Lookahead& input);

Error damaged(const std::string& name, std::string_view format, std::string_view how);

}  // namespace mrclean
