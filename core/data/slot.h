#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/value/type.h"

namespace mrclean {

// A column's place in a batch. Only one step, or the decoder, writes it.
using Slot = uint32_t;
using Slots = std::vector<Slot>;
inline constexpr Slot no_slot = UINT32_MAX;

struct SlotInfo {
  std::string name;  // named in messages when a row is rejected for its value
  Type type{};
  bool used = true;        // a batch has room only for the used slots
  size_t added_bytes = 0;  // a guess at how many bytes of a value the job itself may add
};

struct Column {
  std::string name;
  Slot slot;
};

// A place within a key of JSON input, which the decoder fills.
struct InputPlace {
  std::string key;
  std::string path;
  Slot slot;
};

// The slots whose values must outlive a collector, or a step that adds rows. They are known once
// the plan is lowered.
using Carried = std::shared_ptr<const Slots>;

}  // namespace mrclean
