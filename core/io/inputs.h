#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace mrclean {

// Fills `out` from an offset in a file, or throws.
using Fetch = std::function<void(char* out, size_t size, uint64_t offset)>;

struct Input {
  std::string name;      // as shown in messages and --rejects; "-" for standard input
  bool regular = false;  // a regular file, so it can be opened early and beside others
  uint64_t size = 0;     // on disk; 0 if unknown
  // Set if the name is not the way to its bytes, as on a cluster. One thread reads such an input.
  std::function<Fetch()> open = nullptr;
};

// The inputs in input order. No arguments means standard input. A folder gives its files in byte
// order of path, without names that begin with '.' or '_'. Nothing but folders is opened.
std::vector<Input> list_inputs(std::span<const std::string> arguments);

}  // namespace mrclean
