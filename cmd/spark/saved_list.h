#pragma once

#include <vector>

#include "cmd/session/row_list.h"
#include "cmd/spark/storage.h"

namespace mrclean::spark {

// A task cannot number its lines until the splits before it are counted. So it keeps the entries
// of each list in a file, and --rejects and --changes are written from those files later.

// Where each split of a job begins.
struct SplitStarts {
  std::vector<Origin> origins;
  void serialize(auto& archive) { archive(origins); }

  // From a split and a line in it to an input and a line in that.
  Origin true_origin(Origin origin) const {
    if (origin.input == Origin::none) return origin;
    const Origin& start = origins.at(origin.input);
    return {start.input, start.line + origin.line};
  }
};

struct SavedList {
  List list = List::rejects;
  std::vector<StoredFile> files;
  SplitStarts split_starts;
  void serialize(auto& archive) { archive(list, files, split_starts); }
};

void save_listing(const Listing& listing, Output& out);

// Writes the whole list, with the true origins.
void write_saved_list(const Storage& storage, const SavedList& saved, RowList& list);

}  // namespace mrclean::spark
