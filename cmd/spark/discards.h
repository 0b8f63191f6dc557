#pragma once

#include <span>
#include <vector>

#include "cmd/spark/storage.h"
#include "core/engine/engine.h"

namespace mrclean::spark {

// A task cannot number its lines until the splits before it are counted. So it keeps its discards
// in a file, and --rejects is written from those files later.
struct SavedDiscards {
  std::vector<StoredFile> files;
  std::vector<Origin> split_starts;
  void serialize(auto& archive) { archive(files, split_starts); }

  // From a split and a line in it to an input and a line in that.
  Origin true_origin(Origin origin) const {
    if (origin.input == Origin::none) return origin;
    return {split_starts.at(origin.input).input, split_starts[origin.input].line + origin.line};
  }
};

void save_discards(std::span<const Discard> all, Output& out);

// Tells the observer of them, with their true origins.
void replay_discards(const Storage& storage, const SavedDiscards& saved, Observer& observer);

}  // namespace mrclean::spark
