#include <bzlib.h>

#include "core/input/decompress.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/trickle.h"

namespace {

std::string packed(std::string text) {
  std::string bytes(2 * text.size() + 600, '\0');
  auto size = static_cast<unsigned>(bytes.size());
  BZ2_bzBuffToBuffCompress(bytes.data(), &size, text.data(), static_cast<unsigned>(text.size()), 1,
                           0, 0);
  bytes.resize(size);
  return bytes;
}

}  // namespace

// What libbz2 packs must come back, however it arrives. Any other bytes may only be refused.
void mrclean::fuzz(std::string_view input) {
  const size_t block = 1 + take_byte(input);
  const auto unpacked = [&](const std::string& bytes) {
    Lookahead stream(std::make_unique<Trickle>(bytes, block));
    return drain(*decompress(stream, "in", {}), 4096);
  };
  const std::string text(input);
  const std::string whole = packed(text);
  require_same(unpacked(whole + whole), text + text);
  try {
    unpacked(whole.substr(0, 10 + block % whole.size()) + text);
  } catch (const Error&) {
    return;
  }
}
