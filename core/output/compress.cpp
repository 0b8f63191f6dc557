#include "core/output/compress.h"

#include <cassert>

#include "core/output/compressor.h"

namespace mrclean {
namespace {

// Cuts the writes into the compressor's blocks. A full block is held back until more comes, since
// the compressor must be told which block ends a stream.
class CompressedOutput final : public Output {
 public:
  CompressedOutput(std::unique_ptr<Output> output, std::string_view compression, size_t threads,
                   bool in_parts)
      : output_(std::move(output)),
        compressor_(compression == ".gz" ? make_gzip_compressor(*output_, threads)
                                         : make_zstd_compressor(*output_, threads)),
        in_parts_(in_parts),
        is_in_stream_(!in_parts) {}

  void begin_part(std::string_view key) override {
    if (!in_parts_) return;
    end_stream();
    compressor_->begin_part(key);
    is_in_stream_ = true;
  }

  void write(std::string_view bytes) override {
    assert(is_in_stream_ || bytes.empty());
    while (!bytes.empty()) {
      if (block_.size() == Compressor::block_size) compressor_->add(block_, /*ends_stream=*/false);
      const std::string_view piece = bytes.substr(0, Compressor::block_size - block_.size());
      block_.append(piece);
      bytes.remove_prefix(piece.size());
    }
  }

  void finish() override {
    end_stream();
    compressor_->flush();
    output_->finish();
  }

  void publish() override { output_->publish(); }
  std::string note() const override { return output_->note(); }

 private:
  void end_stream() {
    if (is_in_stream_) compressor_->add(block_, /*ends_stream=*/true);
    is_in_stream_ = false;
  }

  std::unique_ptr<Output> output_;
  std::unique_ptr<Compressor> compressor_;
  bool in_parts_;
  bool is_in_stream_;
  Bytes block_;
};

}  // namespace

std::unique_ptr<Output> compressed(std::unique_ptr<Output> output, std::string_view compression,
                                   size_t threads) {
  if (compression.empty()) return output;
  return std::make_unique<CompressedOutput>(std::move(output), compression, threads,
                                            /*in_parts=*/false);
}

std::unique_ptr<Output> compressed_in_parts(std::unique_ptr<Output> output,
                                            std::string_view compression, size_t threads) {
  if (compression.empty()) return output;
  return std::make_unique<CompressedOutput>(std::move(output), compression, threads,
                                            /*in_parts=*/true);
}

size_t compressor_memory(std::string_view compression, size_t threads) {
  if (compression.empty()) return 0;
  return compression == ".gz" ? gzip_memory(threads) : zstd_memory(threads);
}

}  // namespace mrclean
