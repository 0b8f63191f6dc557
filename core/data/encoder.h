#pragma once

#include <string>

#include "core/data/batch.h"

namespace mrclean {

// Turns rows into bytes. All workers call one encoder at once.
class Encoder {
 public:
  virtual ~Encoder() = default;

  // Returns what each output file begins with, such as a header line.
  virtual std::string header() const { return {}; }

  // Appends each live row with its line end, and stores out.size() after the i-th in ends[i].
  virtual void encode(Batch& batch, Bytes& out, size_t* ends) const = 0;
};

}  // namespace mrclean
