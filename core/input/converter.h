#pragma once

#include <iconv.h>

#include <span>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace mrclean {

// Converts a text to UTF-8 with iconv, and passes bad bytes on as transcode() describes. One thread
// at a time may use it.
class Converter {
 public:
  // Throws a usage error unless iconv knows the encoding.
  explicit Converter(const std::string& encoding);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  // Appends the next bytes to `text` as UTF-8, and returns how many it took. It leaves only a
  // character whose end has not come yet.
  size_t convert(std::string_view bytes, Bytes& text);
  // Appends the last bytes and whatever was held back. Another text may then begin.
  void convert_last(std::string_view bytes, Bytes& text);

  // Whether each byte below 0x80 is a whole character when it stands alone. Then none of them
  // shifts the meaning of later bytes, as in ISO-2022-JP, or is half a unit, as in UTF-16.
  // Ask before converting.
  bool has_single_low_bytes();

 private:
  struct Step {
    size_t taken;
    size_t written;
    int error;  // why iconv stopped early, as an errno value, or 0
  };

  Step call_iconv(std::string_view bytes, std::span<char> room);
  size_t find_unit_size() const;
  Step append(std::string_view bytes, Bytes& text);
  size_t take_bad_unit(std::string_view bytes, Bytes& text);
  void end_bad_run(Bytes& text);

  std::string encoding_;
  iconv_t handle_;
  size_t unit_size_ = 0;  // 2 for UTF-16, 4 for UTF-32, and otherwise 1; 0 until it is needed
  std::string bad_run_;   // what stands for the latest bad bytes, held back until a good one comes
};

}  // namespace mrclean
