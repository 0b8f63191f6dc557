#pragma once

#include <memory>

#include "cmd/reading/input_formats.h"

namespace mrclean {

// The rows of the table of formats that are delimited text.

InputShape table_shape(const InputFormat& format, const ReadingOptions& options, const Head& head);
InputShape later_table_shape(const InputFormat& format, const ReadingOptions& options,
                             const Head& head, const InputShape& first);
// Finds the wanted columns among the input's own. Those that it lacks are left empty.
std::unique_ptr<Decoder> open_table(const InputFormat& format, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted);

}  // namespace mrclean
