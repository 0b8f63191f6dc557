#include <zstd.h>

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/output/compressor.h"

namespace mrclean {
namespace {

constexpr int level = 2;
constexpr int job_size = 1 << 20;
constexpr size_t most_threads = 6;
constexpr size_t memory_per_thread = size_t{4} << 20;

// The library has threads of its own, and its bytes do not depend on their number.
class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor(Output& output, size_t threads) : output_(output) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_nbWorkers,
                           static_cast<int>(std::min(threads, most_threads)));
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_jobSize, job_size);
  }

  void begin_part(std::string_view key) override { output_.begin_part(key); }

  void add(Bytes& block, bool ends_stream) override {
    ZSTD_inBuffer in{block.data(), block.size(), 0};
    for (bool is_done = false; !is_done;) {
      ZSTD_outBuffer out{packed_.room(block_size), block_size, 0};
      const size_t unwritten = ZSTD_compressStream2(context_.get(), &out, &in,
                                                    ends_stream ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(unwritten) != 0) {
        throw failure("zstd compression failed: {}; write plain output instead",
                      ZSTD_getErrorName(unwritten));
      }
      if (out.pos > 0) output_.write({packed_.data(), out.pos});
      // Within a stream, the library may keep output back until a later block.
      is_done = ends_stream ? unwritten == 0 : in.pos == in.size;
    }
    block.clear();
  }

 private:
  Output& output_;
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  Bytes packed_;
};

}  // namespace

std::unique_ptr<Compressor> make_zstd_compressor(Output& output, size_t threads) {
  return std::make_unique<ZstdCompressor>(output, threads);
}

size_t zstd_memory(size_t threads) { return std::min(threads, most_threads) * memory_per_thread; }

}  // namespace mrclean
