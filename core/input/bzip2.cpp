#include <bzlib.h>

#include <algorithm>
#include <new>

#include "core/input/decompress.h"

namespace mrclean {
namespace {

// "BZh" and a digit, and then the mark of a block or that of the stream's end.
constexpr size_t header_size = 4;
constexpr std::string_view block_mark = "1AY&SY";
constexpr std::string_view end_mark = "\x17\x72\x45\x38\x50\x90";

class Bzip2Reader final : public Filter {
 public:
  Bzip2Reader(Lookahead input, std::string name)
      : Filter(std::move(input)), name_(std::move(name)) {}
  Bzip2Reader(const Bzip2Reader&) = delete;
  Bzip2Reader& operator=(const Bzip2Reader&) = delete;
  ~Bzip2Reader() override { end_stream(); }

 private:
  size_t convert(std::span<char> room) override {
    const std::string_view offered = input().buffered();
    if (!inside_stream_) {
      if (offered.empty()) return 0;
      if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
      inside_stream_ = true;
    }
    const auto capacity = static_cast<unsigned>(std::min<size_t>(room.size(), INT32_MAX));
    stream_.next_in = const_cast<char*>(offered.data());
    stream_.avail_in = static_cast<unsigned>(offered.size());
    stream_.next_out = room.data();
    stream_.avail_out = capacity;
    const int result = BZ2_bzDecompress(&stream_);
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
    if (result == BZ_DATA_ERROR_MAGIC) throw damaged(name_, "bzip2", "other bytes follow its end");
    if (result < 0) throw damaged(name_, "bzip2", "a block or its checksum is not valid");
    input().take(offered.size() - stream_.avail_in);
    const size_t written = capacity - stream_.avail_out;
    if (result == BZ_STREAM_END) end_stream();
    return written;
  }

  void end_input() override {
    if (inside_stream_) throw damaged(name_, "bzip2", "it is cut short");
  }

  void end_stream() {
    if (std::exchange(inside_stream_, false)) BZ2_bzDecompressEnd(&stream_);
  }

  std::string name_;
  bz_stream stream_{};
  bool inside_stream_ = false;
};

}  // namespace

// The header is printable, so the mark after it must agree too.
bool begins_bzip2(Lookahead& input) {
  const std::string_view head = input.peek(header_size + block_mark.size());
  if (head.size() < header_size || !head.starts_with("BZh")) return false;
  return head.substr(header_size) == block_mark || head.substr(header_size) == end_mark;
}

std::unique_ptr<Stream> read_bzip2(Lookahead input, const std::string& name,
                                   UnpackLimits /*limits*/) {
  return std::make_unique<Bzip2Reader>(std::move(input), name);
}

}  // namespace mrclean
