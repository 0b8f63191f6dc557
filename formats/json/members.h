#pragma once

#include <string_view>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

inline bool is_json_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

// A key of an object and its value: a string's own text, or else compact JSON text.
struct Member {
  std::string_view key;
  Field value;
};

using Members = std::vector<Member>;

}  // namespace mrclean
