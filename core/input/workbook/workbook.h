#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "core/input/source.h"
#include "core/input/zip/archive.h"

namespace mrclean {

// The text of one sheet of the .xlsx workbook in `archive`, as SheetLines lays it out. The strings
// are read at once, and the rows as they are wanted. Throws if the archive is another kind of
// document, or the settings do not tell which sheet is meant. The packed bytes that are read
// are added to `consumed`, unless that is null.
std::unique_ptr<Stream> read_workbook(ZipArchive& archive, const ReadSettings& settings,
                                      std::atomic<uint64_t>* consumed);

}  // namespace mrclean
