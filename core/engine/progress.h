#pragma once

#include <atomic>
#include <cstdint>

namespace mrclean {

// How far a job is. The engine writes it, and any thread may look.
struct Progress {
  std::atomic<size_t> phase = 0;    // 0 is reading, and n is emptying the n-th collector
  std::atomic<double> done = 0;     // of this phase, from 0 to 1; stays 0 if its size is unknown
  std::atomic<uint64_t> bytes = 0;  // read from the inputs, or merged, in this phase
};

}  // namespace mrclean
