#include "core/input/workbook/cell_text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/sheet_twins.h"

// The scanner may pass a mistake that expat refuses, but it must read whatever expat does.
void mrclean::fuzz(std::string_view input) {
  const size_t block = 1 + take_byte(input) * 16;
  kind_of_format(input);
  const std::string xml =
      "<worksheet><sheetData><row></row>" + std::string(input) + "</sheetData></worksheet>";
  const std::optional<std::string> fast = sheet_text(xml, block, false);
  const std::optional<std::string> plain = sheet_text(xml, block, true);
  if (plain) require_same(fast.value_or("refused"), *plain);
}
