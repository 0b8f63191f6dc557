#pragma once

#include <memory>
#include <string_view>

#include "core/base/bytes.h"
#include "core/output/output.h"

namespace mrclean {

// Compresses streams of text, one after another, into an output. One thread at a time.
class Compressor {
 public:
  // A compressor's bytes depend on how its input is cut, so it is always given the same blocks.
  static constexpr size_t block_size = size_t{512} << 10;

  virtual ~Compressor() = default;

  // Sends the next stream to this key's part. Call it only between two streams.
  virtual void begin_part(std::string_view key) = 0;
  // All blocks but a stream's last are full. It leaves an empty buffer in `block`.
  virtual void add(Bytes& block, bool ends_stream) = 0;
  // Writes all that is still held back. Call it after the last stream.
  virtual void flush() {}
};

// The output must outlive the compressor.
std::unique_ptr<Compressor> make_gzip_compressor(Output& output, size_t threads);
std::unique_ptr<Compressor> make_zstd_compressor(Output& output, size_t threads);

// About the most memory that one compressor takes.
size_t gzip_memory(size_t threads);
size_t zstd_memory(size_t threads);

}  // namespace mrclean
