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

// The layers of a Source. One thread at a time uses a whole stack of them.
namespace mrclean {

class Stream {
 public:
  virtual ~Stream() = default;

  // Gives as much as has arrived and fits. With `wait` it waits for the first byte, so that 0
  // means the end.
  virtual size_t read(char* out, size_t size, bool wait) = 0;
  // What it holds by the input's own choice, such as a dictionary or a workbook's strings.
  virtual uint64_t memory() const { return 0; }
};

// A stream whose next bytes can be looked at before they are taken.
class Lookahead final : public Stream {
 public:
  explicit Lookahead(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  // Gives what is buffered, then reads straight into `out`.
  size_t read(char* out, size_t size, bool wait) override;
  uint64_t memory() const override { return stream_->memory(); }

  // Valid until the next call that reads.
  std::string_view buffered() const { return buffer_.view().substr(taken_); }
  void take(size_t count) { taken_ += count; }
  // Buffers up to `most` more bytes, and returns whether any came.
  bool fill(size_t most, bool wait);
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
  bool input_ended_ = false;
};

// Up to this size, what cannot be spilled need not fit the memory. It is zstd's own limit too.
inline constexpr uint64_t always_allowed = uint64_t{128} << 20;

// These take nothing from `input`. The first throws if it is a well-known binary format that is not
// read here, and the second if it begins with the byte-order mark of UTF-16 or UTF-32.
void refuse_binary(Lookahead& input, const std::string& name);
void refuse_wide_text(Lookahead& input, const std::string& name);
// Says that the input `name` is `what`, such as "a Parquet file".
Error not_text(const std::string& name, std::string_view what, std::string_view advice);

// Whether `encoding` is empty or a spelling of UTF-8.
bool means_utf8(std::string_view encoding);

// `input` as UTF-8. Bytes that are not valid in `encoding` are passed on in a form that is not
// valid UTF-8 either, so that they cost their own record and no other:
//  - a byte from 0x80 up stays as it is;
//  - a lower one takes its overlong two-byte form, lest it pass for a line end or a separator;
//  - a run of them that happens to be UTF-8 is followed by 0xFF.
std::unique_ptr<Stream> transcode(Lookahead input, const std::string& encoding);

}  // namespace mrclean
