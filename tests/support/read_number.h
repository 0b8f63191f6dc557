#pragma once

#include <array>
#include <string_view>

#include "core/value/type.h"

namespace mrclean {

// Reads padded text as a job does, with the fast path first.
inline NumberStatus read_number(std::string_view padded, char mark, Decimal& out) {
  const Field field(padded, Dialect{{}, mark}.text_kind());
  Number number;
  Type().read(&field, std::array{Row{0}}, &number);
  out = number.value;
  return number.null ? Type().read(field, out) : NumberStatus::ok;
}

}  // namespace mrclean
