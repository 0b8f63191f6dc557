#pragma once

#include <map>
#include <string>
#include <vector>

namespace mrclean {

// What must not change a job's result.
struct Conditions {
  size_t chunk_size;
  size_t threads;
  size_t memory;
  std::string spill_folder;
  bool lists_discards;
  bool lists_changes;
};

// The bytes of each file by its key. Output that is not split has the empty key.
using Parts = std::map<std::string, std::string>;

struct Outcome {
  Parts parts;
  std::string counts;
  std::string rejects;
  std::string changes;
  size_t merge_passes = 0;  // the most of any sort
};

// Runs a command line in this process, under conditions that the command line would not allow.
Outcome run_product(std::vector<std::string> words, const Conditions& conditions);

}  // namespace mrclean
