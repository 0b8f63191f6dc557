#include "core/base/error.h"
#include "formats/delimited/layout.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/decoder_twins.h"

void mrclean::fuzz(std::string_view input) {
  uint32_t choices = 0;
  for (int byte = 0; byte < 3; ++byte) choices = choices << 8 | take_byte(input);
  const size_t block = 1 + take_byte(input) + input.size() / 64;
  const Decodings decodings = decode_table(input, choices, block);
  try {
    find_layout({"", Bytes(input).view()}, {});
  } catch (const Error& error) {
    if (error.status() != ExitStatus::too_many_rejects) throw;
  }
  require_same(decodings.fast, decodings.plain);
  require_same(decodings.chunked, decodings.plain);
}
