#include "core/input/zip/unpack.h"

#include <isa-l/crc.h>

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

// The numbers of the compression methods, from PKWARE's APPNOTE.TXT, section 4.4.5.
constexpr uint16_t stored = 0;
constexpr uint16_t deflated = 8;
constexpr uint16_t deflate64 = 9;
constexpr uint16_t lzma = 14;
// These are bzip2, zstd and xz. Such a member holds just what a file of that format would.
constexpr std::array<uint16_t, 3> framed_methods{12, 93, 95};

std::string name_of_method(uint16_t method) {
  if (method == deflate64) return "Deflate64";
  if (method == lzma) return "LZMA";
  return fmt::format("method {}", method);
}

// Passes a member's content on, and checks it against the size and checksum that were declared.
class CheckedStream final : public Stream {
 public:
  CheckedStream(std::unique_ptr<Stream> content, const ZipMember& member, std::string name)
      : content_(std::move(content)),
        name_(std::move(name)),
        bytes_left_(member.size),
        declared_checksum_(member.checksum) {}

  // An archive is a file, so its bytes have always arrived, and 0 means the end.
  size_t read(char* out, size_t size, bool /*wait*/) override {
    const size_t count = content_->read(out, size, true);
    if (count > bytes_left_) throw damaged(name_, "zip", "it unpacks to more than it declares");
    bytes_left_ -= count;
    checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<const unsigned char*>(out), count);
    if (count == 0 && bytes_left_ > 0) throw damaged(name_, "zip", "it is cut short");
    if (bytes_left_ == 0 && checksum_ != declared_checksum_) {
      throw damaged(name_, "zip", "its checksum is wrong");
    }
    return count;
  }

  uint64_t memory() const override { return content_->memory(); }

 private:
  std::unique_ptr<Stream> content_;
  std::string name_;
  uint64_t bytes_left_;
  uint32_t declared_checksum_;
  uint32_t checksum_ = 0;
};

}  // namespace

void refuse_unreadable(const ZipMember& member, const std::string& name) {
  if (member.is_encrypted) {
    throw failure("{} is encrypted; unpack the archive with its password, and name the folder",
                  name);
  }
  if (member.is_link) {
    throw failure("{} is a symbolic link; unpack the archive, and name the folder", name);
  }
  if (member.method == stored || member.method == deflated ||
      std::ranges::count(framed_methods, member.method) > 0) {
    return;
  }
  throw failure(
      "{} is packed with {}, which mrclean does not read; unpack the archive, as with 7z x, and "
      "name the folder",
      name, name_of_method(member.method));
}

std::unique_ptr<Stream> unpack(Lookahead packed, const ZipMember& member, const std::string& name,
                               UnpackLimits limits) {
  std::unique_ptr<Stream> content;
  if (member.method == stored || member.packed_size == 0) {
    content = std::make_unique<Lookahead>(std::move(packed));
  } else if (member.method == deflated) {
    content = read_deflate(std::move(packed), name);
  } else {
    content = decompress(packed, name, limits);
  }
  if (!content) throw damaged(name, "zip", "it is not packed as it declares");
  return std::make_unique<CheckedStream>(std::move(content), member, name);
}

}  // namespace mrclean
