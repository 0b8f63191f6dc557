#pragma once

#include <memory>
#include <string_view>

#include "cmd/reading/input_formats.h"

// The functions for JSON's row in the table of formats.
namespace mrclean {

bool json_has_first_rows(const ReadingOptions& options, std::string_view text);
InputShape json_shape(const InputFormat& format, const ReadingOptions& options, const Head& head);
std::unique_ptr<Decoder> open_json(const InputFormat& format, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted);

}  // namespace mrclean
