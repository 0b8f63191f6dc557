#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/input/source.h"
#include "core/input/stream.h"
#include "core/system/file.h"

namespace mrclean {
namespace {

// An iconv descriptor, from an encoding to UTF-8.
class Converter {
 public:
  struct Result {
    size_t taken;
    size_t written;
    int error;  // why it stopped early, as an errno value, or 0
  };

  explicit Converter(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(handle_) != -1) return;
    if (errno != EINVAL) throw file_error("load the encoding", encoding, errno);
    throw usage_error(
        "--encoding {} is not known; give a name such as gb18030, utf-16 or windows-1252 "
        "(iconv -l lists them all)",
        in_quotes(encoding));
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  // A null `bytes` asks for any character that is held back in case an accent follows.
  Result convert(std::string_view bytes, std::span<char> room) {
    char* in = const_cast<char*>(bytes.data());
    char* out = room.data();
    size_t in_left = bytes.size();
    size_t out_left = room.size();
    const bool stopped = iconv(handle_, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1);
    return {bytes.size() - in_left, room.size() - out_left, stopped ? errno : 0};
  }

 private:
  iconv_t handle_;
};

// 2 for UTF-16, 4 for UTF-32 and otherwise 1: the zero bytes that it takes to make a NUL.
size_t code_unit_size(const std::string& encoding) {
  constexpr std::string_view zeros("\0\0\0\0", 4);
  std::array<char, 16> nuls{};
  const size_t count = Converter(encoding).convert(zeros, nuls).written;
  return count == 1 || count == 2 ? zeros.size() / count : 1;
}

class Transcoder final : public Filter {
 public:
  Transcoder(Lookahead input, const std::string& encoding)
      : Filter(std::move(input)), converter_(encoding), unit_size_(code_unit_size(encoding)) {}

 private:
  // It goes through text_ because `room` may be smaller than a character.
  size_t convert(std::span<char> room) override {
    if (given_ == text_.size()) decode_more();
    const size_t count = text_.view().substr(given_).copy(room.data(), room.size());
    given_ += count;
    return count;
  }

  void end_input() override { input_ended_ = true; }

  void decode_more() {
    text_.clear();
    given_ = 0;
    if (input().buffered().empty()) {
      if (!input_ended_) return;
      end_bad_run();
      decode({});
      return;
    }
    const int error = decode(input().buffered());
    // EINVAL is a character whose end has not come yet.
    if (error == EILSEQ || (error == EINVAL && input_ended_)) take_bad_unit();
  }

  int decode(std::string_view bytes) {
    const Converter::Result result = converter_.convert(bytes, decoded_);
    input().take(result.taken);
    if (result.written > 0) end_bad_run();
    text_.append({decoded_.data(), result.written});
    return result.error;
  }

  void take_bad_unit() {
    const std::string_view unit = input().buffered().substr(0, unit_size_);
    input().take(unit.size());
    for (const char byte : unit) {
      if (static_cast<unsigned char>(byte) >= 0x80) {
        bad_run_ += byte;
      } else {
        bad_run_ += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
      }
    }
    if (bad_run_.size() >= decoded_.size()) end_bad_run();
  }

  void end_bad_run() {
    if (bad_run_.empty()) return;
    text_.append(bad_run_);
    if (is_utf8(bad_run_)) text_.push_back('\xFF');
    bad_run_.clear();
  }

  Converter converter_;
  size_t unit_size_;
  std::array<char, size_t{128} << 10> decoded_;
  std::string bad_run_;
  Bytes text_;
  size_t given_ = 0;
  bool input_ended_ = false;
};

}  // namespace

bool means_utf8(std::string_view encoding) {
  const auto is = [&](std::string_view name) {
    return std::ranges::equal(encoding, name, {}, to_lower);
  };
  return is("") || is("utf-8") || is("utf8");
}

void check_encoding(const std::string& encoding) {
  if (!means_utf8(encoding)) const Converter known(encoding);
}

std::unique_ptr<Stream> transcode(Lookahead input, const std::string& encoding) {
  return std::make_unique<Transcoder>(std::move(input), encoding);
}

}  // namespace mrclean
