#pragma once

#include <memory>
#include <vector>

#include "core/data/encoder.h"

namespace mrclean {

// One object a line. An absent field gets no key. Unless it is no_slot, `other_members` holds more
// members as JSON text, each followed by a comma.
std::unique_ptr<Encoder> make_json_encoder(const std::vector<Column>& columns, Slot other_members);

}  // namespace mrclean
