#include "core/engine/chunk_turns.h"

#include <cassert>

namespace mrclean {
namespace {

// A place as one word, so that it can be atomic.
uint64_t turn_of(ChunkPlace place) {
  constexpr int chunk_bits = 36;
  assert(place.chunk >> chunk_bits == 0);
  return uint64_t{place.input} << chunk_bits | place.chunk;
}

}  // namespace

void ChunkTurns::await(ChunkPlace place) {
  pool_.wait_until([&] { return turn_ == turn_of(place); });
}

void ChunkTurns::end(ChunkPlace place, bool ends_input) {
  const uint64_t successor = ends_input ? turn_of({place.input + 1, 0}) : turn_of(place) + 1;
  const std::lock_guard lock(mutex_);
  assert(turn_ <= turn_of(place));
  successors_.emplace(turn_of(place), successor);
  while (!successors_.empty() && successors_.begin()->first == turn_) {
    turn_ = successors_.begin()->second;
    successors_.erase(successors_.begin());
  }
  pool_.notify();
}

}  // namespace mrclean
