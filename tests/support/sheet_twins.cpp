#include "tests/support/sheet_twins.h"

#include "core/input/workbook/sheet.h"
#include "tests/support/trickle.h"

namespace mrclean {

std::optional<std::string> sheet_text(std::string_view xml, size_t block, bool expat_only) {
  SheetContext context{"book"};
  for (const std::string_view field : {"word", "", "\"a,b\""}) context.strings.add(field);
  context.styles = {NumberKind::number, NumberKind::date, NumberKind::date_and_clock,
                    NumberKind::clock, NumberKind::duration};
  context.expat_only = expat_only;
  try {
    return drain(*read_sheet(std::make_unique<Trickle>(xml, block), std::move(context)), block);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace mrclean
