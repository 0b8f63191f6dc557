#pragma once

#include <string_view>

#include "core/base/field.h"

namespace mrclean {

// Appends UTF-8 text as a JSON string. It need not be padded.
void append_json_string(Bytes& out, std::string_view text);
// Appends a field as its kind asks. An absent one is null.
void append_json_value(Bytes& out, const Field& field);

}  // namespace mrclean
