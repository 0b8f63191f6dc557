#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/input/input_set.h"

namespace mrclean {

// Shows the heads of some inputs to `visit`, before the job reads them. The indexes ascend, but the
// calls come in any order and from several threads. A head lives for the call.
//
// A file is open only while it is looked at. One whose text is refused is passed over, since the
// job will fail at it in its turn. A pipe stays open, and the job goes on from its head.
void survey_heads(InputSet& inputs, std::span<const size_t> indexes,
                  const std::function<bool(std::string_view)>& enough,
                  const std::function<void(size_t, const Head&)>& visit);

}  // namespace mrclean
