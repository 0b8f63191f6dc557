#pragma once

#include <exception>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/data/tally.h"

namespace mrclean {

// All that a worker made of one chunk or shard, to be committed in order.
struct Parcel {
  // From `start` in the text on, rows belong in the file of `key`.
  struct Part {
    std::string key;
    size_t start;
  };

  Tally tally;
  Bytes text;
  std::vector<Part> parts;
  std::vector<Discard> discards;  // views of discarded_text, once the chunk is done
  Bytes discarded_text;
  uint64_t input_consumed = 0;
  std::exception_ptr failure;  // thrown at its place in the order, so always the same one is

  size_t footprint() const {
    return sizeof(Parcel) + text.capacity() + discarded_text.capacity() +
           discards.capacity() * sizeof(Discard);
  }
  void clear() {
    tally = {};
    text.clear();
    parts.clear();
    discards.clear();
    discarded_text.clear();
    input_consumed = 0;
  }
};

}  // namespace mrclean
