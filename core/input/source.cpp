#include "core/input/source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/base/extension.h"
#include "core/input/decompress.h"
#include "core/input/magic.h"
#include "core/input/workbook/workbook.h"
#include "core/input/zip/folder.h"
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

// From a regular file's present offset to its end. Nothing if that is empty, or its size is false.
std::optional<ByteRange> unread_bytes(const File& file) {
  const off_t start = lseek(file.descriptor(), 0, SEEK_CUR);
  const off_t end = file.status().st_size;
  if (start < 0 || end <= start) return std::nullopt;
  // Files in /proc and /sys claim sizes that they do not have.
  char last = 0;
  if (file.read_at(&last, 1, end - 1) == 0) return std::nullopt;
  return ByteRange{static_cast<uint64_t>(start), static_cast<uint64_t>(end)};
}

// Returns the size of what it passed over.
size_t skip_utf8_mark(Lookahead& text) {
  const size_t size = text.peek(utf8_mark.size()) == utf8_mark ? utf8_mark.size() : 0;
  text.take(size);
  return size;
}

// A file that is named like an archive but does not begin as one may be text under a wrong name.
// But if it is tiny or holds a NUL, it is a download that has failed or has lost its first bytes.
void refuse_broken_archive(Lookahead& bytes, const std::string& name) {
  const std::string extension = extension_of(name);
  if (extension != ".zip" && extension != ".xlsx") return;
  constexpr size_t header_size = 30;  // of an archive's first file
  const std::string_view head = bytes.buffered().substr(0, header_size);
  if (head.size() < zip_magic_size || head.find('\0') != head.npos) {
    throw damaged(name, "zip", "it does not begin as an archive does");
  }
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

// Builds an input's stack of streams, from the bottom up, by what each layer begins with.
class InputSource final : public Source {
 public:
  InputSource(const Input& input, const ReadSettings& settings, const std::atomic<bool>& cancelled)
      : limits_{settings.memory, settings.threads},
        text_(open_bytes(input, cancelled)),
        name_(file_.is_open() ? file_.name() : input.name) {
    const uint64_t first_window = zstd_window(text_);
    unpack(settings);
    if (!is_sheet_) decode(settings.encoding);
    window_ = std::max(first_window, text_.memory());
  }

  size_t read(char* out, size_t size) override { return text_.read(out, size, true); }

  std::optional<uint64_t> size() const override {
    return is_plain_file() ? std::optional(size_ - mark_size_) : std::nullopt;
  }

  size_t read_at(char* out, size_t size, uint64_t offset) const override {
    assert(is_plain_file());
    offset += mark_size_;
    const size_t count = std::min<uint64_t>(size, size_ - std::min(offset, size_));
    fetch_(out, count, offset);
    return count;
  }

  uint64_t window() const override { return window_; }
  bool is_sheet() const override { return is_sheet_; }
  uint64_t bytes_consumed() const override { return consumed_; }

 private:
  bool is_plain_file() const { return fetch_ && is_plain_; }

  // Makes the lowest layer. It runs while text_ is initialised, so it may use only the members that
  // are declared before that.
  std::unique_ptr<Stream> open_bytes(const Input& input, const std::atomic<bool>& cancelled) {
    size_ = input.size;
    if (input.archive) {
      return input.archive->read(input.archive->members().at(input.member), limits_, &consumed_);
    }
    if (input.open) {
      fetch_ = input.open();
      return std::make_unique<FetchedStream>(fetch_, size_, consumed_);
    }
    file_ = open_input(input);
    const std::optional<ByteRange> unread = input.regular ? unread_bytes(file_) : std::nullopt;
    if (!unread) {
      file_.widen_pipe();
      return std::make_unique<RawStream>(file_, input.regular, cancelled, consumed_);
    }
    // If this is standard input, its next reader goes on from there.
    lseek(file_.descriptor(), static_cast<off_t>(unread->end), SEEK_SET);
    size_ = unread->end - unread->begin;
    fetch_ = [this, start = unread->begin](char* out, size_t size, uint64_t offset) {
      if (file_.read_at(out, size, start + offset) < size) throw shrank(file_.name());
    };
    return std::make_unique<FetchedStream>(fetch_, size_, consumed_);
  }

  // Takes off the layers of compression and archives. Downloads sometimes have several.
  void unpack(const ReadSettings& settings) {
    constexpr int most_layers = 4;
    for (int layers = 0; !is_sheet_; ++layers) {
      std::unique_ptr<Stream> inner = begins_zip(text_.peek(zip_magic_size))
                                          ? read_archive(settings)
                                          : decompress(text_, name_, limits_);
      if (!inner) return;
      if (layers == most_layers) {
        throw failure("{} is compressed over and over; unpack it first", name_);
      }
      text_ = Lookahead(std::move(inner));
      is_plain_ = false;
    }
  }

  // An archive of files has usually given way to its members before this. What is left is a
  // workbook, or an archive that could not be seen when the inputs were listed, as in a pipe.
  std::unique_ptr<Stream> read_archive(const ReadSettings& settings) {
    const bool is_file = is_plain_file();
    const std::shared_ptr<ZipArchive> archive =
        is_file ? std::make_shared<ZipArchive>(name_, size_, [this] { return fetch_; })
                : spool_archive(text_, name_, settings.temporary_folder);
    if (is_file) consumed_ = 0;
    std::atomic<uint64_t>* consumed = is_file ? &consumed_ : nullptr;
    is_sheet_ = archive->is_document();
    if (is_sheet_) return read_workbook(*archive, settings, consumed);

    const std::vector<size_t> places = visible_members(*archive);
    if (places.size() != 1) {
      throw failure(
          "{} is a zip archive of {} files, which must be a file of its own to be read; save it "
          "under a name that ends in .zip, and give that",
          name_, places.size());
    }
    return archive->read(archive->members()[places.front()], limits_, consumed);
  }

  // Turns the bytes into UTF-8, without a byte-order mark.
  void decode(const std::string& encoding) {
    refuse_binary(text_, name_);
    if (is_plain_) refuse_broken_archive(text_, name_);
    mark_size_ = skip_utf8_mark(text_);
    if (means_utf8(encoding)) {
      if (mark_size_ == 0) refuse_wide_text(text_, name_);
      return;
    }
    if (mark_size_ > 0) {
      throw wrong_input(
          "{} begins with the byte-order mark of UTF-8, so it is not {}; leave out --encoding",
          name_, encoding);
    }
    text_ = Lookahead(transcode(std::move(text_), encoding, limits_));
    skip_utf8_mark(text_);
    is_plain_ = false;
  }

  UnpackLimits limits_;
  File file_;
  Fetch fetch_;  // set if the bytes can be read at any offset
  uint64_t size_ = 0;
  std::atomic<uint64_t> consumed_ = 0;
  Lookahead text_;
  std::string name_;
  uint64_t window_ = 0;
  bool is_plain_ = true;  // the bytes are the text, but for a byte-order mark
  size_t mark_size_ = 0;
  bool is_sheet_ = false;
};

}  // namespace

std::unique_ptr<Source> open_source(const Input& input, const ReadSettings& settings,
                                    const std::atomic<bool>& cancelled) {
  return std::make_unique<InputSource>(input, settings, cancelled);
}

}  // namespace mrclean
