#pragma once

#include "core/base/decimal.h"

namespace mrclean {

template <typename T>
struct Nullable {
  [[no_unique_address]] T value{};
  bool null = true;
};

using Number = Nullable<Decimal>;

}  // namespace mrclean
