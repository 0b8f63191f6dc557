#pragma once

#include <string>
#include <vector>

#include "cmd/spark/cluster.h"

namespace mrclean::spark {

// A path of the user's, and where it leads.
struct Target {
  std::string name;  // as the user wrote it; empty if there is none
  std::string path;  // on this machine, or else a full URI
  bool is_local = true;
};

struct Paths {
  std::vector<StoredFile> inputs;  // in input order
  Target output;
  PerList<Target> lists{};
};

// Inputs and -o mean what they would to Spark. A list is on this machine unless it is a URI.
// Throws a usage error if a target would harm an input or another target.
Paths find_paths(Cluster& cluster, const Command& command, const Settings& settings);

// The files of a table that executors read where it is.
std::vector<StoredFile> find_table(Cluster& cluster, const std::string& path, const Paths& paths);

// Whether an output folder exists and holds a file with some bytes.
bool holds_data(Cluster& cluster, const Target& target);

}  // namespace mrclean::spark
