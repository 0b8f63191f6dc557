#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/input/stream.h"

// The compressed formats. In each function, errors call the input `name`.
namespace mrclean {

// What `input` holds if it begins as gzip, zstd, bzip2 or xz does. Otherwise null, and `input` is
// left as it was.
std::unique_ptr<Stream> decompress(Lookahead& input, const std::string& name, UnpackLimits limits);

// Deflate with no header and no checksum, as in a zip archive.
std::unique_ptr<Stream> read_deflate(Lookahead input, const std::string& name);

std::unique_ptr<Stream> read_bzip2(Lookahead input, const std::string& name, UnpackLimits limits);

bool begins_xz(Lookahead& input);
std::unique_ptr<Stream> read_xz(Lookahead input, const std::string& name, UnpackLimits limits);

inline constexpr size_t zstd_header_size = 18;
// The size of the window that a zstd frame with this header needs. 0 if it is no such header.
uint64_t zstd_window(std::string_view header);
// The window of the zstd frame that `input` begins with, or 0. Nothing is taken from the input.
uint64_t zstd_window(Lookahead& input);

// Says that the input is damaged data of that format, such as "gzip".
Error damaged(const std::string& name, std::string_view format, std::string_view how);

}  // namespace mrclean
