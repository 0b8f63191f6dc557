#pragma once

#include <functional>
#include <string_view>

#include "core/data/decoder.h"

// Blocks are cut into records one after another, on one thread at a time. Most decoders find the
// last whole record by a glance at the block's end. One that must read the whole block for that can
// do so beforehand, while it is not yet known how the block begins, and so on all workers at once.
namespace mrclean {

// Answers as Decoder::whole_records() does, for text that ends with the block that was scanned.
using RecordFinder = std::function<size_t(std::string_view text, bool first)>;

// A Decoder derives from this too if it can scan a block before that block's turn to be cut.
class Prescanner {
 public:
  // The block is padded, and may begin and end anywhere. The result keeps no view of it.
  virtual RecordFinder prescan(std::string_view block) const = 0;

 protected:
  ~Prescanner() = default;
};

// Returns an empty function unless the decoder is a Prescanner.
inline RecordFinder prescan_block(const Decoder& decoder, std::string_view block) {
  const auto* prescanner = dynamic_cast<const Prescanner*>(&decoder);
  return prescanner != nullptr ? prescanner->prescan(block) : nullptr;
}

}  // namespace mrclean
