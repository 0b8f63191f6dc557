#pragma once

#include <memory>
#include <span>
#include <string_view>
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

  // Turns a split and a line within it into an input and a line within that.
  Origin true_origin(Origin origin) const {
    if (origin.input == Origin::none) return origin;
    const Origin& start = origins.at(origin.input);
    return {start.input, start.line + origin.line};
  }
};

// All that is needed to write one list.
struct SavedList {
  List list = List::rejects;
  std::vector<StoredFile> files;  // of the tasks' entries
  SplitStarts split_starts;
  // The finished lines about the tables of joins, which come first. Only a task is given any.
  std::vector<StoredFile> table_lines{};
  void serialize(auto& archive) { archive(list, files, split_starts, table_lines); }
};

void save_listing(const Listing& listing, Output& out);

// Begins a list in a new `file`, with the lines about the tables of joins. The list is compressed
// if its `target`, the name that it will have, asks for that.
std::unique_ptr<Output> begin_list(std::unique_ptr<Output> file, std::string_view target,
                                   const Storage& storage, std::span<const StoredFile> table_lines);
// Writes the tasks' entries as lines, with their true origins.
void write_saved_list(const Storage& storage, const SavedList& saved, RowList& list);

}  // namespace mrclean::spark
