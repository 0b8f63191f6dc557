#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/characters.h"
#include "core/base/field.h"
#include "core/base/text.h"

namespace mrclean {

enum class Trim : uint8_t { nothing, spaces_and_tabs, white_space };

// How a field is made of text that was cut out of a record.
struct FieldStyle {
  Trim trim = Trim::nothing;
  FieldKind kind = FieldKind::text;

  std::string_view trimmed(std::string_view text) const {
    if (trim == Trim::nothing) return text;
    return trim == Trim::white_space ? trim_white_space(text) : mrclean::trim(text);
  }
  Field operator()(std::string_view text) const { return Field(trimmed(text), kind); }
  // A JSON value that is no string stays as it is.
  Field operator()(const Field& value) const {
    return value.is_string() ? (*this)(value.text()) : value;
  }
};

}  // namespace mrclean
