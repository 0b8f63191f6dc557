#include "tests/fuzz/fuzz.h"
#include "tests/support/decoder_twins.h"

void mrclean::fuzz(std::string_view input) {
  const uint32_t choices = take_byte(input);
  const size_t block = 1 + take_byte(input) + input.size() / 64;
  const Decodings decodings = decode_json(input, choices, block);
  require_same(decodings.fast, decodings.plain);
  require_same(decodings.chunked, decodings.plain);
}
