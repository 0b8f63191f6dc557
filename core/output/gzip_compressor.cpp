// Each block is deflated with no reference to the others, and ends on a byte's boundary. So blocks
// can be deflated side by side, and are still one gzip member when they are written in order. Only
// the checksum and the writing are left to the caller's thread.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cassert>
#include <deque>
#include <future>
#include <optional>

#include "core/base/error.h"
#include "core/output/compressor.h"
#include "core/system/cpu_shares.h"

namespace mrclean {
namespace {

using namespace std::string_view_literals;

// A member's header, which says that it is deflated, and gives no name, time or operating system.
constexpr std::string_view gzip_header = "\x1F\x8B\x08\0\0\0\0\0\0\xFF"sv;
// The trailer is the text's CRC-32 and its size, each in four little-endian bytes.
constexpr size_t gzip_trailer_size = 8;
// What deflate may add to a block that it cannot shorten.
constexpr size_t most_growth = 1024;
// A smaller block is deflated about as soon as a thread has started.
constexpr size_t least_for_thread = size_t{64} << 10;
constexpr size_t most_threads = 16;

uint8_t* as_bytes(char* text) { return reinterpret_cast<uint8_t*>(text); }

struct Block {
  std::optional<std::string> part;  // the key of the part that begins with this block, if one does
  bool begins_stream = false;
  bool ends_stream = false;
  Bytes text;
  Bytes packed;
  isal_zstream stream{};
  std::vector<uint8_t> workspace = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);

  void deflate() {
    const WorkScope on_any_thread(Work::parallel);
    const size_t room = text.size() + most_growth;
    packed.clear();
    packed.reserve(gzip_header.size() + room + gzip_trailer_size);
    if (begins_stream) packed.append(gzip_header);
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = workspace.data();
    stream.level_buf_size = static_cast<uint32_t>(workspace.size());
    stream.flush = ends_stream ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = ends_stream ? 1 : 0;
    stream.next_in = as_bytes(text.data());
    stream.avail_in = static_cast<uint32_t>(text.size());
    stream.next_out = as_bytes(packed.room(room));
    stream.avail_out = static_cast<uint32_t>(room);
    if (const int result = isal_deflate_stateless(&stream); result != COMP_OK) {
      throw failure("gzip compression failed with code {}; write plain output instead", result);
    }
    packed.end_at(reinterpret_cast<char*>(stream.next_out));
  }
};

void append_little_endian(Bytes& out, uint32_t number) {
  for (unsigned shift = 0; shift < 32; shift += 8)
    out.push_back(static_cast<char>(number >> shift));
}

class GzipCompressor final : public Compressor {
 public:
  GzipCompressor(Output& output, size_t threads)
      : output_(output), threads_(std::min(threads, most_threads)) {}

  void begin_part(std::string_view key) override { next_part_ = key; }

  void add(Bytes& text, bool ends_stream) override {
    assert(ends_stream ? text.size() <= block_size : text.size() == block_size);
    if (pending_.size() == threads_) write_oldest();
    std::unique_ptr<Block> block = spare_ ? std::move(spare_) : std::make_unique<Block>();
    block->part = std::exchange(next_part_, std::nullopt);
    block->begins_stream = is_between_streams_;
    block->ends_stream = ends_stream;
    is_between_streams_ = ends_stream;
    block->text.swap(text);
    text.clear();
    block->text.room(0);  // so that an empty block has an address

    // If no thread can be started, the work is deferred to this one.
    const bool wants_thread = threads_ > 1 && block->text.size() >= least_for_thread;
    const std::launch policy =
        wants_thread ? std::launch::async | std::launch::deferred : std::launch::deferred;
    Pending& pending = pending_.emplace_back(Pending{std::move(block), {}});
    pending.deflated = std::async(policy, &Block::deflate, pending.block.get());
  }

  void flush() override {
    while (!pending_.empty()) write_oldest();
  }

 private:
  // The future is destroyed first, and waits for its thread.
  struct Pending {
    std::unique_ptr<Block> block;
    std::future<void> deflated;
  };

  void write_oldest() {
    Pending oldest = std::move(pending_.front());
    pending_.pop_front();
    oldest.deflated.get();
    Block& block = *oldest.block;
    checksum_ = crc32_gzip_refl(checksum_, as_bytes(block.text.data()), block.text.size());
    size_ += static_cast<uint32_t>(block.text.size());
    if (block.ends_stream) {
      append_little_endian(block.packed, checksum_);
      append_little_endian(block.packed, size_);
      checksum_ = 0;
      size_ = 0;
    }
    if (block.part) output_.begin_part(*block.part);
    output_.write(block.packed.view());
    spare_ = std::move(oldest.block);
  }

  Output& output_;
  size_t threads_;
  std::optional<std::string> next_part_;
  bool is_between_streams_ = true;
  std::deque<Pending> pending_;
  std::unique_ptr<Block> spare_;
  // The checksum and the size of the current stream's text. The size wraps, as in gzip's trailer.
  uint32_t checksum_ = 0;
  uint32_t size_ = 0;
};

}  // namespace

std::unique_ptr<Compressor> make_gzip_compressor(Output& output, size_t threads) {
  return std::make_unique<GzipCompressor>(output, threads);
}

size_t gzip_memory(size_t threads) {
  return std::min(threads, most_threads) *
         (2 * Compressor::block_size + sizeof(Block) + size_t{ISAL_DEF_LVL1_DEFAULT});
}

}  // namespace mrclean
