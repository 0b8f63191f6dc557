#include "core/io/source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/base/text.h"
#include "core/io/decompress.h"
#include "core/io/file.h"
#include "core/io/file_system.h"
#include "core/io/magic.h"
#include "core/io/place.h"
#include "core/io/transcode.h"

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
  if (const std::optional<int> descriptor = find_place(input.name).descriptor) {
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
                             const std::string& encoding) {
  constexpr int most_layers = 4;
  int layers = 0;
  // Downloads are sometimes compressed twice.
  while (std::unique_ptr<Stream> inner = decompress(text, name)) {
    if (++layers > most_layers) {
      throw failure("{} is compressed over and over; unpack it first", name);
    }
    text = Lookahead(std::move(inner));
  }
  refuse_binary(text, name);
  const size_t mark_size = skip_utf8_mark(text);
  if (!means_utf8(encoding)) {
    text = Lookahead(transcode(std::move(text), encoding));
    skip_utf8_mark(text);
    return std::nullopt;
  }
  if (mark_size == 0) refuse_wide_text(text, name);
  return layers == 0 ? std::optional(mark_size) : std::nullopt;
}

class FileSource final : public Source {
 public:
  FileSource(const Input& input, const std::string& encoding, const std::atomic<bool>& cancelled)
      : file_(open_input(input)),
        text_(std::make_unique<RawStream>(file_, input.regular, cancelled, consumed_)) {
    const off_t start = input.regular ? lseek(file_.descriptor(), 0, SEEK_CUR) : -1;
    if (!input.regular) file_.widen_pipe();

    const std::optional<size_t> mark_size = unwrap(text_, file_.name(), encoding);
    if (mark_size && start >= 0) allow_read_at(static_cast<uint64_t>(start) + *mark_size);
  }

  size_t read(char* out, size_t size) override {
    if (!size_) return text_.read(out, size, true);
    const size_t count = read_at(out, size, position_);
    position_ += count;
    return count;
  }

  std::optional<uint64_t> size() const override { return size_; }

  size_t read_at(char* out, size_t size, uint64_t offset) const override {
    const uint64_t end = size_.value();
    const size_t count = std::min<uint64_t>(size, end - std::min(offset, end));
    if (file_.read_at(out, count, start_ + offset) < count) {
      throw failure("{} shrank while it was read; run again when nothing is changing it",
                    file_.name());
    }
    consumed_ += count;
    return count;
  }

  uint64_t bytes_consumed() const override {
    return std::min(consumed_.load(), size_.value_or(UINT64_MAX));
  }

 private:
  void allow_read_at(uint64_t start) {
    const off_t end = file_.status().st_size;
    // Files in /proc and /sys claim sizes that they do not have.
    char last = 0;
    if (static_cast<uint64_t>(end) <= start || file_.read_at(&last, 1, end - 1) == 0) return;
    start_ = start;
    size_ = static_cast<uint64_t>(end) - start;
    consumed_ = 0;
    lseek(file_.descriptor(), end, SEEK_SET);  // where the next reader of standard input goes on
  }

  File file_;
  mutable std::atomic<uint64_t> consumed_ = 0;
  Lookahead text_;
  std::optional<uint64_t> size_;
  uint64_t start_ = 0;
  uint64_t position_ = 0;
};

class FetchedSource final : public Source {
 public:
  FetchedSource(const Input& input, const std::string& encoding)
      : fetch_(input.open()),
        file_size_(input.size),
        text_(std::make_unique<Raw>(*this)),
        mark_size_(unwrap(text_, input.name, encoding)) {}

  size_t read(char* out, size_t size) override { return text_.read(out, size, true); }
  std::optional<uint64_t> size() const override {
    return mark_size_ ? std::optional(file_size_ - *mark_size_) : std::nullopt;
  }
  size_t read_at(char* out, size_t size, uint64_t offset) const override {
    return fetch(out, size, mark_size_.value() + offset);
  }
  uint64_t bytes_consumed() const override { return consumed_; }

 private:
  class Raw final : public Stream {
   public:
    explicit Raw(const FetchedSource& source) : source_(source) {}
    size_t read(char* out, size_t size, bool /*wait*/) override {
      const size_t count = source_.fetch(out, size, position_);
      position_ += count;
      return count;
    }

   private:
    const FetchedSource& source_;
    uint64_t position_ = 0;
  };

  size_t fetch(char* out, size_t size, uint64_t offset) const {
    const size_t count = std::min<uint64_t>(size, file_size_ - std::min(offset, file_size_));
    fetch_(out, count, offset);
    consumed_ += count;
    return count;
  }

  Fetch fetch_;
  uint64_t file_size_;
  mutable uint64_t consumed_ = 0;
  Lookahead text_;
  std::optional<size_t> mark_size_;
};

}  // namespace

std::unique_ptr<Source> open_source(const Input& input, const std::string& encoding,
                                    const std::atomic<bool>& cancelled) {
  if (input.open) return std::make_unique<FetchedSource>(input, encoding);
  return std::make_unique<FileSource>(input, encoding, cancelled);
}

}  // namespace mrclean
