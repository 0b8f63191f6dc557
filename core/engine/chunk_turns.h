#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

#include "core/system/thread_pool.h"

namespace mrclean {

// A chunk's place in its stage. The shards of a collector count as the chunks of input 0.
struct ChunkPlace {
  size_t input = 0;
  uint64_t chunk = 0;
};

// Gives chunks their turns in the order of their places. Unlike a Sequencer, it need not know how
// many chunks an input has until the last one ends its turn. All workers call it at once.
class ChunkTurns {
 public:
  explicit ChunkTurns(ThreadPool& pool) : pool_(pool) {}

  // Returns once all earlier chunks have ended their turns. It may be called several times.
  void await(ChunkPlace place);
  // Each chunk must call it once. One that has no use for its turn need not have awaited it.
  void end(ChunkPlace place, bool ends_input);

 private:
  ThreadPool& pool_;
  std::atomic<uint64_t> turn_ = 0;
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> successors_;  // of the turns that were ended before they came
};

}  // namespace mrclean
