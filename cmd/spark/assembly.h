#pragma once

#include <memory>
#include <string>

#include "cmd/spark/paths.h"

namespace mrclean::spark {

// A target that is put together from files that the executors wrote.
class Assembly : public Draft {
 public:
  // The hidden folder in which the executors write. It is removed with all that is left in it.
  virtual std::string scratch() const = 0;
  // Moves a file from that folder into the target, under its name, which may have slashes.
  virtual void adopt(const StoredFile& file) = 0;
};

// These throw at once if the target may not be replaced, as open_output() does. The cluster must
// outlive the result.
std::unique_ptr<Assembly> assemble_folder(Cluster& cluster, const Target& target,
                                          const OutputLayout& layout, bool sync);
// The target must not be local. The result adopts one file.
std::unique_ptr<Assembly> assemble_file(Cluster& cluster, const Target& target);

}  // namespace mrclean::spark
