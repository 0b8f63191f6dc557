#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/engine/job.h"
#include "core/input/inputs.h"

namespace mrclean {

// Makes the lines of --rejects and --changes. All workers call it at once.
class ListRenderer {
 public:
  // The job must outlive it.
  ListRenderer(const Job& job, std::span<const Input> inputs);
  // A task on Spark does not know its rows' true files and lines. This renderer leaves those out,
  // and append_start() supplies them later.
  explicit ListRenderer(const Job& job) : job_(job), knows_origins_(false) {}

  // Moves the result's discards and changes to its listings.
  void render(ChunkResult& result) const;
  // Appends the start of a list's line, with its file and its line number, which an entry lacks.
  void append_start(Origin origin, Bytes& out) const;

 private:
  void add(const ListPlace& place, bool comes_in_order, Bytes& rest, Listing& listing) const;

  const Job& job_;
  bool knows_origins_ = true;
  std::vector<std::string> starts_;  // for each input, the text before the line number
};

}  // namespace mrclean
