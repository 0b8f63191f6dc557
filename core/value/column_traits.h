#pragma once

#include "core/base/field.h"

namespace mrclean {

// What the first rows of an input show of how one column spells its values.
struct ColumnTraits {
  FieldKind kind = FieldKind::text;  // of its strings
  bool shows_comma = false;          // its own numbers do, and not just those of other columns
  bool holds_codes = false;          // two capital letters each, so NA may be Namibia
  // Dates such as 2/3/2024 or 2-3-2024, which another input may have in the other order.
  bool has_slashed_dates = false;

  bool operator==(const ColumnTraits&) const = default;
};

}  // namespace mrclean
