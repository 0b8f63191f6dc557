#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/data/decoder.h"

namespace mrclean {

// Fills all of `out` from an offset in a file, or throws.
using Fetch = std::function<void(char* out, size_t size, uint64_t offset)>;

struct ByteRange {
  uint64_t begin;
  uint64_t end;
};

class Source;
class ZipArchive;

struct Input {
  std::string name;      // as shown in messages and --rejects; "-" for standard input
  bool regular = false;  // a regular file, so it can be opened early and beside others
  uint64_t size = 0;     // on disk; 0 if unknown
  // Set if the name is not the way to its bytes, as on a cluster. One thread reads such an input.
  std::function<Fetch()> open = nullptr;
  // Set to read only some of the records, as a cluster's task does. If the text can be read at any
  // offset, this is given the range of all the records, and must return the bounds of whole ones.
  // Otherwise it is given nothing, and returns an empty range to read none, or nothing to read all.
  std::function<std::optional<ByteRange>(const Decoder&, const Source*, std::optional<ByteRange>)>
      narrow = nullptr;
  bool counts_preamble = true;  // false if another task accounts for the titles and the header
  // What follows the name of the folder or archive that was given, such as "/day=1/part.csv".
  std::string inner_path{};
  // Set for a member of a zip archive, with its place among the archive's members.
  std::shared_ptr<ZipArchive> archive{};
  size_t member = 0;

  // Whether it could be closed and then read again from its start.
  bool can_reopen() const { return regular && name != "-"; }
};

// Whether it names what tools leave beside data: markers, work folders, locks and copies that are
// not yet whole.
bool is_hidden_name(std::string_view name);

// The inputs in input order. No arguments means standard input. A folder gives its files in byte
// order of path, without hidden names. Nothing but folders is opened.
std::vector<Input> list_inputs(std::span<const std::string> arguments);

// The error for a file that has become shorter than it was.
Error shrank(const std::string& name);

}  // namespace mrclean
