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
  // For a task on Spark, whose origins count within splits. It makes only entries, which get their
  // starts once the true origins are known.
  explicit ListRenderer(const Job& job) : job_(job), knows_origins_(false) {}

  // Moves the result's discards and changes to its listings.
  void render(ChunkResult& result) const;
  // What an entry lacks.
  void append_start(Origin origin, Bytes& out) const;

 private:
  void add(const ListPlace& place, bool comes_in_order, Bytes& rest, Listing& listing) const;

  const Job& job_;
  bool knows_origins_ = true;
  std::vector<std::string> starts_;  // for each input, up to the number of the line
};

}  // namespace mrclean
