#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "core/base/bytes.h"
#include "core/output/output.h"

namespace mrclean {

// A file takes one write at a time, and the kernel spins while it waits. So a worker that finds
// another writing leaves its write to that one. All workers call it at once.
class WriteQueue {
 public:
  explicit WriteQueue(size_t most_bytes) : free_bytes_(most_bytes) {}

  // `write` may view `text`, which is exchanged for another buffer if the write has to wait.
  // All is written once every call has returned.
  void run(PendingWrite write, Bytes& text);

 private:
  struct Waiting {
    PendingWrite write;
    Bytes text;
  };

  Bytes take_spare_text();

  std::mutex mutex_;   // guards all else
  size_t free_bytes_;  // for more text to wait in
  size_t writers_ = 0;
  std::deque<Waiting> waiting_;
  std::vector<Bytes> spare_texts_;
};

}  // namespace mrclean
