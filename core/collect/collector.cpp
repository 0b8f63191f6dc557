#include "core/collect/collector.h"

#include <algorithm>

namespace mrclean {

size_t Workspace::take_table_memory() {
  constexpr size_t most = size_t{256} << 20;
  const size_t each = std::min(memory / 3 / crew.size(), most);
  memory -= each * crew.size();
  return each / 2;  // a table holds its old memory while it grows
}

}  // namespace mrclean
