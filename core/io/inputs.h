#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mrclean {

struct Input {
  std::string name;      // as shown in messages and --rejects; "-" for standard input
  bool regular = false;  // a regular file, so it can be opened early and beside others
  uint64_t size = 0;     // on disk; 0 if unknown
};

// The inputs in input order. No arguments means standard input. A folder gives its files in byte
// order of path, without names that begin with '.' or '_'. Nothing but folders is opened.
std::vector<Input> list_inputs(std::span<const std::string> arguments);

}  // namespace mrclean
