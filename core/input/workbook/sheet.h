#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/input/stream.h"
#include "core/input/workbook/cell_text.h"
#include "core/input/workbook/shared_strings.h"

namespace mrclean {

// What a sheet's cells need from the rest of their workbook, and from the job.
struct SheetContext {
  std::string name;  // of the workbook, for errors
  SharedStrings strings{};
  std::vector<NumberKind> styles{};  // by the number with which a cell names its style
  NumberStyle numbers{};
  uint64_t skipped_rows = 0;
  bool expat_only = false;  // leaves out XmlScanner, so that tests can compare the two
};

// The text of the sheet whose XML this is, as SheetLines lays it out.
std::unique_ptr<Stream> read_sheet(std::unique_ptr<Stream> xml, SheetContext context);

// Whether any cell has a value or a formula. It reads only as far as the first.
bool holds_cells(std::unique_ptr<Stream> xml, const std::string& name);

}  // namespace mrclean
