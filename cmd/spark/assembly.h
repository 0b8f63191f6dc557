#pragma once

#include <memory>
#include <string>

#include "cmd/spark/paths.h"

namespace mrclean::spark {

// A target that is put together from files that the executors wrote.
class Assembly : public Draft {
 public:
  // A hidden folder beside the target, where they write. It goes with all that is left in it.
  virtual std::string scratch() const = 0;
  // Takes a file from there, under its name, which may have slashes.
  virtual void adopt(const StoredFile& file) = 0;
};

// These make every refusal, as open_output does. The cluster must outlive the result.
std::unique_ptr<Assembly> assemble_folder(Cluster& cluster, const Target& target,
                                          const OutputLayout& layout, bool sync);
// For a target that is not local. It adopts one file.
std::unique_ptr<Assembly> assemble_file(Cluster& cluster, const Target& target);

}  // namespace mrclean::spark
