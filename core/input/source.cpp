#include "core/input/source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/input/stream.h"
#include "core/system/file.h"
#include "core/system/file_system.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

// The lowest layer: a descriptor's bytes as they arrive.
class RawStream final : public Stream {
 public:
  RawStream(const File& file, bool regular, const std::atomic<bool>& cancelled,
            std::atomic<uint64_t>& consumed)
      : file_(file), regular_(regular), cancelled_(cancelled), consumed_(consumed) {}

  size_t read(char* out, size_t size, bool wait) override {
    size_t done = 0;
    while (done < size && !ended_ && (regular_ || has_arrived(wait && done == 0))) {
      const ssize_t count = file_system().read(file_.descriptor(), out + done, size - done);
      if (count >= 0) {
        done += static_cast<size_t>(count);
        ended_ = count == 0;
      } else if (errno != EINTR && errno != EAGAIN) {
        throw file_error("read", file_.name(), errno);
      }
    }
    consumed_ += done;
    return done;
  }

 private:
  bool has_arrived(bool wait) const {
    constexpr int cancel_check_ms = 50;
    pollfd bytes{file_.descriptor(), POLLIN, 0};
    while (poll(&bytes, 1, wait ? cancel_check_ms : 0) <= 0) {
      if (!wait) return false;
      if (cancelled_) throw failure("the run ended while waiting for {}", file_.name());
    }
    return true;
  }

  const File& file_;
  bool regular_;
  const std::atomic<bool>& cancelled_;
  std::atomic<uint64_t>& consumed_;
  bool ended_ = false;  // a terminal reports its end only once
};

File open_input(const Input& input) {
  if (input.name == "-") return File::inherited(STDIN_FILENO, "standard input");
  if (input.regular) return File::open(input.name);
  if (const std::optional<int> descriptor = locate(input.name).descriptor) {
    return File::inherited(*descriptor, input.name);
  }
  // A FIFO's writer is awaited in RawStream, where the wait can be cancelled.
  return File::open(input.name, O_RDONLY | O_NONBLOCK, input.name);
}

// Returns the size of what it passed over.
size_t skip_utf8_mark(Lookahead& text) {
  const size_t size = text.peek(utf8_mark.size()) == utf8_mark ? utf8_mark.size() : 0;
  text.take(size);
  return size;
}

// Turns an input's bytes into its text. If they are that already, returns the size of their
// byte-order mark.
std::optional<size_t> unwrap(Lookahead& text, const std::string& name,
                             const ReadSettings& settings) {
  const std::string& encoding = settings.encoding;
  constexpr int most_layers = 4;
  int layers = 0;
  // Downloads are sometimes compressed twice.
  while (std::unique_ptr<Stream> inner = decompress(text, name, settings.memory)) {
    if (++layers > most_layers) {
      throw failure("{} is compressed over and over; unpack it first", name);
    }
    text = Lookahead(std::move(inner));
  }
  refuse_binary(text, name);
  const size_t mark_size = skip_utf8_mark(text);
  if (!means_utf8(encoding)) {
    if (mark_size > 0)
      throw wrong_input(
          "{} begins with the byte-order mark of UTF-8, so it is not {}; leave out --encoding",
          name, encoding);
    text = Lookahead(transcode(std::move(text), encoding));
    skip_utf8_mark(text);
    return std::nullopt;
  }
  if (mark_size == 0) refuse_wide_text(text, name);
  return layers == 0 ? std::optional(mark_size) : std::nullopt;
}

Error shrank(const std::string& name) {
  return failure("{} shrank while it was read; run again when nothing is changing it", name);
}

// The lowest layer of a regular file, up to the size that it had at first.
class FetchedStream final : public Stream {
 public:
  FetchedStream(const Fetch& fetch, uint64_t size, std::atomic<uint64_t>& consumed)
      : fetch_(fetch), size_(size), consumed_(consumed) {}

  size_t read(char* out, size_t size, bool /*wait*/) override {
    const size_t count = std::min<uint64_t>(size, size_ - consumed_);
    fetch_(out, count, consumed_);
    consumed_ += count;
    return count;
  }

 private:
  const Fetch& fetch_;
  uint64_t size_;
  std::atomic<uint64_t>& consumed_;
};

class InputSource final : public Source {
 public:
  InputSource(const Input& input, const ReadSettings& settings, const std::atomic<bool>& cancelled)
      : text_(open_bytes(input, cancelled)),
        window_(zstd_window(text_)),
        mark_size_(unwrap(text_, input.open ? input.name : file_.name(), settings)) {}

  size_t read(char* out, size_t size) override { return text_.read(out, size, true); }

  std::optional<uint64_t> size() const override {
    return fetch_ && mark_size_ ? std::optional(size_ - *mark_size_) : std::nullopt;
  }

  size_t read_at(char* out, size_t size, uint64_t offset) const override {
    offset += mark_size_.value();
    const size_t count = std::min<uint64_t>(size, size_ - std::min(offset, size_));
    fetch_(out, count, offset);
    return count;
  }

  uint64_t window() const override { return window_; }
  uint64_t bytes_consumed() const override { return consumed_; }

 private:
  std::unique_ptr<Stream> open_bytes(const Input& input, const std::atomic<bool>& cancelled) {
    size_ = input.size;
    if (input.open) return std::make_unique<FetchedStream>(fetch_ = input.open(), size_, consumed_);
    file_ = open_input(input);
    const off_t start = input.regular ? lseek(file_.descriptor(), 0, SEEK_CUR) : -1;
    const off_t end = file_.status().st_size;
    // Files in /proc and /sys claim sizes that they do not have.
    if (char last = 0; start < 0 || end <= start || file_.read_at(&last, 1, end - 1) == 0) {
      file_.widen_pipe();
      return std::make_unique<RawStream>(file_, input.regular, cancelled, consumed_);
    }
    lseek(file_.descriptor(), end, SEEK_SET);  // where the next reader of standard input goes on
    fetch_ = [this, start](char* out, size_t size, uint64_t offset) {
      if (file_.read_at(out, size, start + offset) < size) throw shrank(file_.name());
    };
    return std::make_unique<FetchedStream>(fetch_, size_ = end - start, consumed_);
  }

  File file_;
  Fetch fetch_;  // set if the bytes can be read at any offset
  uint64_t size_ = 0;
  std::atomic<uint64_t> consumed_ = 0;
  Lookahead text_;
  uint64_t window_;
  std::optional<size_t> mark_size_;
};

}  // namespace

std::unique_ptr<Source> open_source(const Input& input, const ReadSettings& settings,
                                    const std::atomic<bool>& cancelled) {
  return std::make_unique<InputSource>(input, settings, cancelled);
}

}  // namespace mrclean
