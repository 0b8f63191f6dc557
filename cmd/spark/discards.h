#pragma once

#include <span>
#include <vector>

#include "cmd/spark/storage.h"
#include "core/engine/engine.h"

// A task cannot number its lines until the splits before it are counted. So it keeps its discards
// in a file, and --rejects is written from those files later.
namespace mrclean::spark {

// Where a split's lines stand.
struct SplitStart {
  size_t input = 0;
  uint64_t line = 0;
};
inline auto fields(SplitStart& it) { return std::tie(it.input, it.line); }

struct DiscardFile {
  StoredFile file;
  std::vector<SplitStart> starts;  // one for each of the task's splits
};
inline auto fields(DiscardFile& it) { return std::tie(it.file, it.starts); }

// Takes what ReadObserver::on_discards does. `split` counts within the task.
void save_discards(size_t split, uint64_t first_line, std::span<const Discard> all, Output& out);
// Tells the observer of them, with true inputs and lines.
void replay_discards(const Storage& storage, std::span<const DiscardFile> files,
                     ReadObserver& observer);

}  // namespace mrclean::spark
