#include "core/output/compress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/output/extensions.h"

namespace mrclean {
namespace {

constexpr size_t block_size = size_t{256} << 10;

// A compressor's output depends on how its input is cut, so it is always given the same blocks.
class CompressedOutput : public Output {
 public:
  explicit CompressedOutput(std::unique_ptr<Output> output) : output_(std::move(output)) {}

  void write(std::string_view bytes) final {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, block_size - block_.size());
      block_.append(piece);
      bytes.remove_prefix(piece.size());
      if (block_.size() == block_size) flush(false);
    }
  }

  void finish() final {
    flush(true);
    output_->finish();
  }

  void publish() final { output_->publish(); }

 protected:
  // Appends to `packed`.
  virtual void compress(std::string_view block, bool last, Bytes& packed) = 0;

 private:
  void flush(bool last) {
    compress(block_.view(), last, packed_);
    output_->write(packed_.view());
    block_.clear();
    packed_.clear();
  }

  std::unique_ptr<Output> output_;
  Bytes block_;
  Bytes packed_;
};

class GzipOutput final : public CompressedOutput {
 public:
  explicit GzipOutput(std::unique_ptr<Output> output) : CompressedOutput(std::move(output)) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 1;
    stream_.level_buf = workspace_.data();
    stream_.level_buf_size = static_cast<uint32_t>(workspace_.size());
  }

 private:
  void compress(std::string_view block, bool last, Bytes& packed) override {
    stream_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(block.data()));
    stream_.avail_in = static_cast<uint32_t>(block.size());
    stream_.end_of_stream = last ? 1 : 0;
    do {
      stream_.next_out = reinterpret_cast<uint8_t*>(packed.room(block_size));
      stream_.avail_out = block_size;
      if (const int result = isal_deflate(&stream_); result != COMP_OK) {
        throw failure("gzip compression failed with code {}; write plain output instead", result);
      }
      packed.end_at(reinterpret_cast<char*>(stream_.next_out));
    } while (last ? stream_.internal_state.state != ZSTATE_END : stream_.avail_in > 0);
  }

  isal_zstream stream_{};
  std::vector<uint8_t> workspace_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
};

class ZstdOutput final : public CompressedOutput {
 public:
  ZstdOutput(std::unique_ptr<Output> output, size_t threads) : CompressedOutput(std::move(output)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 2);
    // The bytes do not depend on the number of workers. Each takes about 4 MB.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_nbWorkers,
                           static_cast<int>(std::min(threads, most_zstd_threads)));
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_jobSize, 1 << 20);
  }

 private:
  void compress(std::string_view block, bool last, Bytes& packed) override {
    ZSTD_inBuffer in{block.data(), block.size(), 0};
    size_t unwritten = 0;
    do {
      ZSTD_outBuffer out{packed.room(block_size), block_size, 0};
      unwritten =
          ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(unwritten) != 0) {
        throw failure("zstd compression failed: {}; write plain output instead",
                      ZSTD_getErrorName(unwritten));
      }
      packed.resize(packed.size() + out.pos);
    } while (last ? unwritten > 0 : in.pos < in.size);
  }

  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

std::unique_ptr<Output> compress_by_name(std::unique_ptr<Output> output, std::string_view path,
                                         size_t threads) {
  if (compression_of(path) == ".gz") return std::make_unique<GzipOutput>(std::move(output));
  if (compression_of(path) == ".zst")
    return std::make_unique<ZstdOutput>(std::move(output), threads);
  return output;
}

}  // namespace mrclean
