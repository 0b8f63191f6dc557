#include "core/base/error.h"
#include "formats/delimited/layout.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/decoder_twins.h"

void mrclean::fuzz(std::string_view input) {
  uint32_t choices = 0;
  for (int byte = 0; byte < 3; ++byte) choices = choices << 8 | take_byte(input);
  const size_t block = 1 + take_byte(input) + input.size() / 64;
  LayoutHints hints;
  hints.syntax.escapes = static_cast<Escapes>(choices % 3);
  if (const size_t rows = choices / 3 % 6; rows > 0 && rows < 4) hints.header_rows = rows;
  if (const size_t rows = choices / 18 % 6; rows < 3) hints.rows_below = rows;
  if (hints.header_rows || hints.rows_below) hints.has_header = true;
  hints.is_later_input = choices / 108 % 2 == 1;
  const Decodings decodings = decode_table(input, choices, block);
  try {
    find_layout({"", Bytes(input).view()}, hints);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::usage) throw;
  }
  require_same(decodings.fast, decodings.plain);
  require_same(decodings.chunked, decodings.plain);
}
