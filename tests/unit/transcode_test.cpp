#include <doctest/doctest.h>

#include "core/input/converter.h"
#include "core/input/stream.h"
#include "tests/support/dice.h"
#include "tests/support/trickle.h"

using namespace mrclean;

namespace {

// Bytes that are all there at once, as a file's are.
class WholeFile final : public Stream {
 public:
  explicit WholeFile(std::string_view bytes) : bytes_(bytes) {}
  size_t read(char* out, size_t size, bool /*wait*/) override {
    const size_t count = bytes_.copy(out, size);
    bytes_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view bytes_;
};

// With no memory for pieces, the input is converted as one text.
constexpr UnpackLimits as_one_text{};
constexpr UnpackLimits in_pieces{.memory = uint64_t{1} << 30, .threads = 3};

std::string converted(std::unique_ptr<Stream> bytes, const std::string& encoding,
                      UnpackLimits limits) {
  return drain(*transcode(Lookahead(std::move(bytes)), encoding, limits), 100'000);
}

// In each encoding of the tests, some of these make characters of several bytes, and some are bad.
std::string random_bytes(Dice& dice, size_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    bytes += dice.pick({"plain", "a", "0", "\\", " ", ",", "\n", "\r\n", "\xB1\xB1", "\xC3\xA9",
                        "\x81", "\x81\x30", "\x81\x30\x81\x30", "\xEC", "\xFF"});
  }
  return bytes;
}

}  // namespace

TEST_CASE("an input is converted in pieces only if its encoding allows") {
  for (const char* encoding : {"latin1", "cp1252", "cp1258", "gb18030", "cp932", "euc-kr"}) {
    CHECK_MESSAGE(Converter(encoding).has_single_low_bytes(), encoding);
  }
  for (const char* encoding : {"utf-16", "utf-32be", "utf-7", "iso-2022-jp", "ibm037", "ibm930"}) {
    CHECK_MESSAGE(!Converter(encoding).has_single_low_bytes(), encoding);
  }
}

TEST_CASE("pieces convert to the same text as the whole input does, however the bytes arrive") {
  Dice dice(1);
  for (const char* encoding : {"cp1252", "ascii", "cp1258", "gb18030", "cp932", "big5", "euc-jp"}) {
    CAPTURE(encoding);
    const auto plain = [&](std::string_view bytes) {
      return converted(std::make_unique<WholeFile>(bytes), encoding, as_one_text);
    };
    for (const size_t most_at_once : {1, 3, 50}) {
      const std::string bytes = random_bytes(dice, 3000);
      CHECK(converted(std::make_unique<Trickle>(bytes, most_at_once), encoding, in_pieces) ==
            plain(bytes));
    }
    // This is long enough for other threads to take pieces, and has a stretch with no place to cut.
    std::string bytes;
    while (bytes.size() < 2'500'000) bytes += random_bytes(dice, 20) + std::string(300, 'x');
    bytes.insert(1000, 100'000, 'y');
    const bool is_same =
        converted(std::make_unique<WholeFile>(bytes), encoding, in_pieces) == plain(bytes);
    CHECK(is_same);
  }
}
