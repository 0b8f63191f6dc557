#include "core/input/decompress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <new>

#include "core/input/bzip2_pieces.h"

namespace mrclean {
namespace {

constexpr std::string_view gzip_magic = "\x1F\x8B";
constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

// A file may also begin with a skippable frame, whose magic is any of 16 numbers.
bool begins_zstd(std::string_view head) {
  if (head.size() < zstd_magic.size()) return false;
  const bool is_skippable_frame = (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  return is_skippable_frame || head.starts_with(zstd_magic);
}

// Offers ISA-L what `input` has buffered, and `room` to write to, while `work` runs. Returns the
// size that was written.
template <typename Work>
size_t with_buffers(inflate_state& state, Lookahead& input, std::span<char> room, Work work) {
  const std::string_view offered = input.buffered();
  const auto capacity = static_cast<uint32_t>(std::min<size_t>(room.size(), INT32_MAX));
  state.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(offered.data()));
  state.avail_in = static_cast<uint32_t>(offered.size());
  state.next_out = reinterpret_cast<uint8_t*>(room.data());
  state.avail_out = capacity;
  work();
  input.take(offered.size() - state.avail_in);
  return capacity - state.avail_out;
}

class DeflateReader final : public Filter {
 public:
  DeflateReader(Lookahead input, std::string name)
      : Filter(std::move(input)), name_(std::move(name)) {
    isal_inflate_init(&state_);
  }

 private:
  size_t convert(std::span<char> room) override {
    if (state_.block_state == ISAL_BLOCK_FINISH) {
      // Any bytes after the last block are passed over. The archive's checksum judges the content.
      input().take(input().buffered().size());
      return 0;
    }
    return with_buffers(state_, input(), room, [&] {
      if (isal_inflate(&state_) < 0) throw damaged(name_, "zip", "a block is not valid");
    });
  }

  void end_input() override {
    if (state_.block_state != ISAL_BLOCK_FINISH) throw damaged(name_, "zip", "it is cut short");
  }

  std::string name_;
  inflate_state state_;
};

// A gzip file is one or more members, each a header and a body of deflated blocks.
class GzipReader final : public Filter {
 public:
  GzipReader(Lookahead input, std::string name) : Filter(std::move(input)), name_(std::move(name)) {
    isal_inflate_init(&state_);
  }

 private:
  enum class At : uint8_t { boundary, header, body, zero_padding };

  size_t convert(std::span<char> room) override {
    if (at_ == At::boundary || at_ == At::zero_padding) find_member();
    if (at_ == At::boundary || at_ == At::zero_padding) return 0;

    return with_buffers(state_, input(), room, [&] {
      if (at_ == At::header) read_header();
      if (at_ == At::body) inflate();
    });
  }

  void end_input() override {
    if (at_ == At::header || at_ == At::body || !input().buffered().empty()) {
      throw damaged(name_, "gzip", "it is cut short");
    }
  }

  // ISA-L stops after each member. Another may follow, or the zeros that fill a tape's block.
  void find_member() {
    const std::string_view next = input().buffered();
    if (next.empty()) return;
    if (next[0] == '\0') {
      at_ = At::zero_padding;
      input().take(std::min(next.find_first_not_of('\0'), next.size()));
    } else if (at_ == At::zero_padding || !gzip_magic.starts_with(next.substr(0, 2))) {
      throw damaged(name_, "gzip", "other bytes follow its end");
    } else if (next.size() >= gzip_magic.size()) {
      at_ = At::header;
      isal_inflate_reset(&state_);
      state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
      header_ = {};
    }
  }

  // isal_inflate could do this, but it forgets a header that is split between two buffers.
  void read_header() {
    const int result = isal_read_gzip_header(&state_, &header_);
    if (result == ISAL_DECOMP_OK) {
      at_ = At::body;
    } else if (result != ISAL_END_INPUT) {
      throw damaged(name_, "gzip", "its header is not valid");
    }
  }

  void inflate() {
    const int result = isal_inflate(&state_);
    if (result == ISAL_INCORRECT_CHECKSUM) throw damaged(name_, "gzip", "its checksum is wrong");
    if (result < 0) throw damaged(name_, "gzip", "a block is not valid");
    if (state_.block_state == ISAL_BLOCK_FINISH) at_ = At::boundary;
  }

  std::string name_;
  At at_ = At::boundary;
  isal_gzip_header header_{};
  inflate_state state_;
};

class ZstdReader final : public Filter {
 public:
  ZstdReader(Lookahead input, std::string name, uint64_t memory)
      : Filter(std::move(input)), name_(std::move(name)) {
    if (!context_) throw std::bad_alloc();
    const int fitting_log =
        static_cast<int>(std::bit_width(std::max(memory, always_allowed_memory))) - 1;
    const int highest_log = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, std::min(fitting_log, highest_log));
  }

 private:
  size_t convert(std::span<char> room) override {
    const std::string_view offered = input().buffered();
    // zstd takes many calls in a row that achieve nothing for an error.
    if (offered.empty() && !may_hold_output_) return 0;
    if (!inside_frame_) header_.clear();
    header_ += offered.substr(0, zstd_header_size - header_.size());
    ZSTD_inBuffer in{offered.data(), offered.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(result) != 0) fail(result);
    input().take(in.pos);
    inside_frame_ = result != 0;
    may_hold_output_ = inside_frame_ && out.pos == out.size;
    return out.pos;
  }

  void end_input() override {
    if (inside_frame_) throw damaged(name_, "zstd", "it is cut short");
  }

  [[noreturn]] void fail(size_t result) const {
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (code != ZSTD_error_frameParameter_windowTooLarge) {
      throw damaged(name_, "zstd", ZSTD_getErrorName(result));
    }
    constexpr uint64_t largest_window = uint64_t{1} << 62;  // so that rounding up cannot overflow
    const uint64_t needed = std::bit_ceil(std::min(zstd_window(header_), largest_window));
    throw failure(
        "{} was made with zstd --long, and its window does not fit the memory; give at least "
        "--memory {}M",
        name_, needed >> 20);
  }

  std::string name_;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string header_;  // of the present frame, in case a message must give its window
  bool inside_frame_ = false;
  bool may_hold_output_ = false;  // the last call filled its room
};

}  // namespace

// A frame's header begins like this (RFC 8878, section 3.1.1.1):
//
//   | magic: 4 bytes | flags: 1 byte | window: 5 bits of exponent, 3 of mantissa | ...
//
// A frame of a single segment lacks the last of these, and its window is its whole content.
uint64_t zstd_window(std::string_view header) {
  constexpr size_t flags_offset = 4;
  constexpr size_t window_offset = 5;
  constexpr char single_segment_flag = 0x20;
  constexpr uint64_t smallest_window = 1024;
  if (header.size() <= window_offset || !header.starts_with(zstd_magic)) return 0;
  if ((header[flags_offset] & single_segment_flag) != 0) {
    const uint64_t size = ZSTD_getFrameContentSize(header.data(), header.size());
    return size >= ZSTD_CONTENTSIZE_ERROR ? 0 : size;
  }
  const auto window = static_cast<unsigned char>(header[window_offset]);
  const uint64_t base = smallest_window << (window >> 3);
  const uint64_t further_eighths = window & 7;
  return base + base / 8 * further_eighths;
}

uint64_t zstd_window(Lookahead& input) {
  if (!begins_zstd(input.peek(zstd_magic.size()))) return 0;
  // This buffers the header. The view that it returns might end at a byte that looks like a line
  // end.
  input.peek(zstd_header_size);
  return zstd_window(input.buffered());
}

Error damaged(const std::string& name, std::string_view format, std::string_view how) {
  return failure("{} is damaged {} data: {}; fetch or make the file again", name, format, how);
}

std::unique_ptr<Stream> read_deflate(Lookahead input, const std::string& name) {
  return std::make_unique<DeflateReader>(std::move(input), name);
}

std::unique_ptr<Stream> decompress(Lookahead& input, const std::string& name, UnpackLimits limits) {
  const std::string_view head = input.peek(zstd_magic.size());
  if (head.starts_with(gzip_magic)) return std::make_unique<GzipReader>(std::move(input), name);
  if (begins_zstd(head)) return std::make_unique<ZstdReader>(std::move(input), name, limits.memory);
  if (begins_bzip2(input)) return read_bzip2(std::move(input), name, limits);
  if (begins_xz(input)) return read_xz(std::move(input), name, limits);
  return nullptr;
}

}  // namespace mrclean
