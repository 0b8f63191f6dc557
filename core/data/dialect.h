#pragma once

#include "core/base/field.h"
#include "core/data/nulls.h"

namespace mrclean {

// How a job's input spells its values.
struct Dialect {
  Nulls nulls;
  char decimal_point = '.';

  // JSON's numbers and computed ones always have a full stop.
  char point_of(const Field& field) const {
    return field.kind == FieldKind::text ? decimal_point : '.';
  }
};

}  // namespace mrclean
