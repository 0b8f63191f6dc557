#pragma once

#include <memory>

#include "cmd/reading/input_formats.h"

// The functions for delimited text in the table of formats.
namespace mrclean {

InputShape table_shape(const InputFormat& format, const ReadingOptions& options, const Head& head);

// Where a later input's own rows tell too little, it is taken to be like the `first`.
InputShape later_table_shape(const InputFormat& format, const ReadingOptions& options,
                             const Head& head, const InputShape& first);

// Finds the wanted columns among the input's own. Those that it lacks are left empty.
std::unique_ptr<Decoder> open_table(const InputFormat& format, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted);

}  // namespace mrclean
