#include "tests/fuzz/fuzz.h"
#include "tests/support/decoder_twins.h"

void mrclean::fuzz(std::string_view input) {
  const uint16_t choices = take_byte(input);
  const uint16_t more_choices = take_byte(input) << 8;
  const size_t block = 1 + take_byte(input) + input.size() / 64;
  const Decodings decodings = decode_table(input, choices | more_choices, block);
  require_same(decodings.fast, decodings.plain);
  require_same(decodings.chunked, decodings.plain);
}
