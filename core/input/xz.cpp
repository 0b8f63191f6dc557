#include <lzma.h>

#include <algorithm>
#include <new>

#include "core/input/decompress.h"

namespace mrclean {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view xz_magic = "\xFD\x37zXZ\0"sv;

// liblzma unpacks blocks side by side if their headers give their sizes, as those of xz -T do.
class XzReader final : public Filter {
 public:
  XzReader(Lookahead input, std::string name, UnpackLimits limits)
      : Filter(std::move(input)), name_(std::move(name)) {
    const uint64_t most_memory = std::max(limits.memory, always_allowed_memory);
    lzma_mt options{};
    options.flags = LZMA_CONCATENATED;
    options.threads = static_cast<uint32_t>(limits.threads);
    options.memlimit_stop = most_memory;
    options.memlimit_threading = limits.memory_for_working_ahead();
    const lzma_ret result = limits.threads > 1
                                ? lzma_stream_decoder_mt(&stream_, &options)
                                : lzma_stream_decoder(&stream_, most_memory, options.flags);
    if (result != LZMA_OK) throw std::bad_alloc();
  }
  XzReader(const XzReader&) = delete;
  XzReader& operator=(const XzReader&) = delete;
  ~XzReader() override { lzma_end(&stream_); }

  uint64_t memory() const override { return lzma_memusage(&stream_); }

 private:
  size_t convert(std::span<char> room) override {
    const std::string_view offered = input().buffered();
    // Called with no input, liblzma would wait for its threads while it could be feeding them.
    const bool needs_input = offered.empty() && !may_hold_output_ && action_ == LZMA_RUN;
    if (has_ended_ || needs_input) return 0;
    stream_.next_in = reinterpret_cast<const uint8_t*>(offered.data());
    stream_.avail_in = offered.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(room.data());
    stream_.avail_out = room.size();
    // If the file is cut short, only a second call without progress reports it.
    do {
      check(lzma_code(&stream_, action_));
    } while (action_ == LZMA_FINISH && !has_ended_ && stream_.avail_out == room.size());
    input().take(offered.size() - stream_.avail_in);
    may_hold_output_ = stream_.avail_out == 0;
    return room.size() - stream_.avail_out;
  }

  void end_input() override { action_ = LZMA_FINISH; }

  void check(lzma_ret result) {
    switch (result) {
      case LZMA_OK: return;
      case LZMA_STREAM_END: has_ended_ = true; return;
      case LZMA_MEM_ERROR: throw std::bad_alloc();
      case LZMA_MEMLIMIT_ERROR:
        throw failure(
            "{} was made with an xz dictionary that does not fit the memory; give at least "
            "--memory {}M",
            name_, (lzma_memusage(&stream_) >> 20) + 1);
      case LZMA_BUF_ERROR: throw damaged(name_, "xz", "it is cut short");
      default: throw damaged(name_, "xz", "a block or its checksum is not valid");
    }
  }

  std::string name_;
  lzma_stream stream_{};
  lzma_action action_ = LZMA_RUN;
  bool may_hold_output_ = false;  // the last call filled its room
  bool has_ended_ = false;
};

}  // namespace

bool begins_xz(Lookahead& input) { return input.peek(xz_magic.size()) == xz_magic; }

std::unique_ptr<Stream> read_xz(Lookahead input, const std::string& name, UnpackLimits limits) {
  return std::make_unique<XzReader>(std::move(input), name, limits);
}

}  // namespace mrclean
