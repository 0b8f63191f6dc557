#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/error.h"

// A Source is a stack of streams: a file or a pipe at the bottom, and perhaps decompressors and a
// transcoder above it. One thread at a time uses a whole stack.
namespace mrclean {

class Stream {
 public:
  virtual ~Stream() = default;

  // Gives as much as has arrived and fits. With `wait` it waits for the first byte, so that 0
  // means the end.
  virtual size_t read(char* out, size_t size, bool wait) = 0;
  // The memory that it holds beyond small buffers, such as a dictionary or a workbook's strings.
  virtual uint64_t memory() const { return 0; }
};

// A stream whose next bytes can be looked at before they are taken.
class Lookahead final : public Stream {
 public:
  explicit Lookahead(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  // Gives what is buffered, then reads straight into `out`.
  size_t read(char* out, size_t size, bool wait) override;
  uint64_t memory() const override { return stream_->memory(); }

  // The view is padded, and valid until the next call that reads.
  std::string_view buffered() const { return buffer_.view().substr(taken_); }
  void take(size_t count) {
    assert(count <= buffer_.size() - taken_);
    taken_ += count;
  }
  // Buffers up to `most` more bytes, and returns whether any came.
  bool fill(size_t most, bool wait);
  // Buffers `size` bytes, or all that the stream has, and returns all that is buffered.
  std::string_view await(size_t size);
  // The next `size` bytes, but no more than the current line, so that a pipe which has sent a
  // whole line is never waited for.
  std::string_view peek(size_t size);

 private:
  std::unique_ptr<Stream> stream_;
  Bytes buffer_;
  size_t taken_ = 0;
};

// A stream that is converted from another.
class Filter : public Stream {
 public:
  size_t read(char* out, size_t size, bool wait) final;
  uint64_t memory() const override { return input_.memory(); }

 protected:
  explicit Filter(Lookahead input) : input_(std::move(input)) {}

  // Takes from input().buffered(), and writes to the start of `room`, which is not empty.
  // Returns the size written. To neither take nor write is to ask for more input.
  virtual size_t convert(std::span<char> room) = 0;
  // No more input will come. Throws if it ended too soon. convert() is then called until it stops.
  virtual void end_input() = 0;

  Lookahead& input() { return input_; }

 private:
  Lookahead input_;
  // The input is read in growing steps. ISA-L unpacks up to 64 KB of what it is offered, however
  // little is asked for, and planning wants no more than the header of most inputs.
  size_t read_size_ = 1024;
  bool input_ended_ = false;
};

// A thing that cannot be spilled, such as a decompressor's window, may have this size however small
// the job's memory is. It is zstd's own default limit too.
inline constexpr uint64_t always_allowed_memory = uint64_t{128} << 20;

// What one decompressor or transcoder may use.
struct UnpackLimits {
  uint64_t memory = 0;  // the job's
  size_t threads = 1;   // the job's

  // For the blocks that further threads prepare before they are read. A quarter of the memory is
  // shared out for that, since each of the job's threads may be reading an input of its own.
  uint64_t memory_for_working_ahead() const { return memory / 4 / threads; }
};

// Whether `encoding` is empty or a spelling of UTF-8.
bool means_utf8(std::string_view encoding);

// `input` as UTF-8. Bytes that are not valid in `encoding` are passed on in a form that is not
// valid UTF-8 either, so that they cost their own record and no other:
//  - a byte from 0x80 up stays as it is;
//  - a lower one takes its overlong two-byte form, lest it pass for a line end or a separator;
//  - a run of them that happens to be UTF-8 is followed by 0xFF.
// If the limits and the encoding allow it, pieces are converted side by side, to the same text.
std::unique_ptr<Stream> transcode(Lookahead input, const std::string& encoding,
                                  UnpackLimits limits = {});

}  // namespace mrclean
