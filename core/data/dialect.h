#pragma once

#include "core/base/field.h"
#include "core/data/nulls.h"

namespace mrclean {

// How a job's input spells its values.
struct Dialect {
  Nulls nulls;
  char decimal_point = '.';

  // A number that was computed is not a word for null, even under --null 0.
  bool is_null(const Field& field, bool computed) const {
    return computed ? field.size == 0 : nulls.contains(field.text());
  }

  // JSON's numbers and computed ones always have a full stop.
  char point_of(const Field& field) const {
    return field.kind == FieldKind::text ? decimal_point : '.';
  }
};

}  // namespace mrclean
