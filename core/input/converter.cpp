#include "core/input/converter.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/base/characters.h"
#include "core/base/error.h"
#include "core/system/file.h"

namespace mrclean {
namespace {

constexpr unsigned first_high_byte = 0x80;
constexpr char never_in_utf8 = '\xFF';

// Holds the UTF-8 for the few bytes with which an encoding is tried out.
using TrialText = std::array<char, 32>;

}  // namespace

Converter::Converter(const std::string& encoding)
    : encoding_(encoding), handle_(iconv_open("UTF-8", encoding.c_str())) {
  if (reinterpret_cast<intptr_t>(handle_) == -1) {
    if (errno != EINVAL) throw file_error("load the encoding", encoding, errno);
    throw usage_error(
        "--encoding {} is not known; give a name such as gb18030, utf-16 or windows-1252 "
        "(iconv -l lists them all)",
        in_quotes(encoding));
  }
}

Converter::~Converter() { iconv_close(handle_); }

// If `bytes` is null, iconv gives up any character that it holds back in case an accent follows,
// and goes back to its first state.
Converter::Step Converter::call_iconv(std::string_view bytes, std::span<char> room) {
  char* in = const_cast<char*>(bytes.data());
  char* out = room.data();
  size_t in_left = bytes.size();
  size_t out_left = room.size();
  const bool stopped = iconv(handle_, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1);
  return {bytes.size() - in_left, room.size() - out_left, stopped ? errno : 0};
}

bool Converter::has_single_low_bytes() {
  for (unsigned code = 0; code < first_high_byte; ++code) {
    const char byte = static_cast<char>(code);
    TrialText text{};
    const Step step = call_iconv({&byte, 1}, text);
    const Step held_back = call_iconv({}, std::span(text).subspan(step.written));
    const std::string_view character(text.data(), step.written + held_back.written);
    if (step.error != 0 || count_characters(character) != 1) return false;
    // EBCDIC has other characters in these places.
    if (byte == '\n' && character != "\n") return false;
  }
  return true;
}

// A unit is as many zero bytes as it takes to make a NUL. A converter of its own tries that out,
// since this one may be in the middle of a text.
size_t Converter::find_unit_size() const {
  constexpr std::string_view zeros("\0\0\0\0", 4);
  TrialText nuls{};
  const size_t count = Converter(encoding_).call_iconv(zeros, nuls).written;
  return count == 1 || count == 2 ? zeros.size() / count : 1;
}

// Returns the size of the unit that begins `bytes`, or of what there is of it.
size_t Converter::take_bad_unit(std::string_view bytes, Bytes& text) {
  if (bytes.empty()) return 0;
  if (unit_size_ == 0) unit_size_ = find_unit_size();
  const std::string_view unit = bytes.substr(0, unit_size_);
  for (const char byte : unit) {
    if (static_cast<unsigned char>(byte) >= first_high_byte) {
      bad_run_ += byte;
    } else {
      // The overlong form is 1100000x 10xxxxxx.
      bad_run_ += static_cast<char>(0xC0 | byte >> 6);
      bad_run_ += static_cast<char>(0x80 | (byte & 0x3F));
    }
  }
  constexpr size_t longest_held_run = size_t{128} << 10;
  if (bad_run_.size() >= longest_held_run) end_bad_run(text);
  return unit.size();
}

void Converter::end_bad_run(Bytes& text) {
  if (bad_run_.empty()) return;
  text.append(bad_run_);
  if (is_utf8(bad_run_)) text.push_back(never_in_utf8);
  bad_run_.clear();
}

Converter::Step Converter::append(std::string_view bytes, Bytes& text) {
  // One byte seldom gives more than three. If it does, iconv stops early and is called again.
  constexpr size_t most_growth = 3;
  const size_t size = most_growth * bytes.size() + sizeof(TrialText);
  const Step step = call_iconv(bytes, {text.room(size), size});
  char* const written = text.data() + text.size();
  if (step.written > 0 && !bad_run_.empty()) {
    const std::string good(written, step.written);
    end_bad_run(text);
    text.append(good);
  } else {
    text.end_at(written + step.written);
  }
  return step;
}

size_t Converter::convert(std::string_view bytes, Bytes& text) {
  std::string_view rest = bytes;
  while (!rest.empty()) {
    const Step step = append(rest, text);
    rest.remove_prefix(step.taken);
    if (step.error == EINVAL) break;  // a character whose end has not come yet
    if (step.error == EILSEQ) rest.remove_prefix(take_bad_unit(rest, text));
  }
  return bytes.size() - rest.size();
}

void Converter::convert_last(std::string_view bytes, Bytes& text) {
  while (!bytes.empty()) {
    bytes.remove_prefix(convert(bytes, text));
    bytes.remove_prefix(take_bad_unit(bytes, text));
  }
  end_bad_run(text);
  append({}, text);
}

}  // namespace mrclean
