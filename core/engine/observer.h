#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/data/chunk_result.h"
#include "core/output/output.h"

namespace mrclean {

// Hears what becomes of the rows. Workers call the const members at once. The others are called in
// the order of the rows, on one thread at a time.
class Observer : public InputNames {
 public:
  virtual ~Observer() = default;

  virtual bool wants_discards() const = 0;
  // It is called after each batch that has left discards or changes in the result. It may move the
  // discards to the listings, and must so move the changes, which end with their batch.
  virtual void render(ChunkResult& /*result*/) const {}

  // It is called for each chunk or shard, or each part of a large one. What it returns is called
  // after the result's turn, and may view the listings.
  [[nodiscard]] virtual PendingWrite on_result(const ChunkResult& result) = 0;
  virtual void on_input(size_t input, const Tally& tally, std::span<const std::string> notes) = 0;
};

}  // namespace mrclean
