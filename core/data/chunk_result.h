#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/change.h"
#include "core/data/listing.h"
#include "core/data/tally.h"

namespace mrclean {

// A dropped or rejected row.
struct Discard {
  Origin origin;
  Verdict verdict;
  std::string_view raw;       // the record, or for a group's row its columns as JSON
  std::string_view failed{};  // the numbers of the rules that it broke, 32 bits each
  // --rejects lists by section, then by origin, then by position. Section 0 comes in that order.
  uint32_t section = 0;
  Position position{};
};

// Tells the path of an input by the number that an Origin has for it. Any thread may ask.
class InputNames {
 public:
  // Returns an empty name for an input that is not known.
  virtual std::string_view input_name(uint32_t /*input*/) const { return {}; }

 protected:
  ~InputNames() = default;
};

// All that a worker made of one chunk or shard, to be committed in order.
struct ChunkResult {
  // From `start` in the text on, rows belong in the file of `key`.
  struct FileStart {
    std::string key;
    size_t start;
  };

  // The engine sets these members before the work begins.
  bool lists_discards = false;
  uint32_t input = 0;
  uint64_t first_line = 0;  // of the chunk, if a list or a later stage wants to know
  const InputNames* input_names = nullptr;
  // Waits for its turn, and commits the text and the lists so far.
  std::function<void()> commit_early;

  Tally tally;
  Bytes text;
  std::vector<FileStart> parts;
  std::vector<Discard> discards;  // views of discarded_text
  Arena discarded_text;
  std::vector<Change> changes;
  PerList<Listing> listings;  // what has been rendered of the discards and the changes
  uint64_t input_consumed = 0;
  std::exception_ptr failure;  // thrown at its commit, so the earliest in the input wins

  // Returns the memory that the result holds, whether or not that is in use.
  size_t footprint() const {
    return sizeof(ChunkResult) + text.capacity() + discarded_text.footprint() +
           discards.capacity() * sizeof(Discard) + changes.capacity() * sizeof(Change) +
           listings.rejects.footprint() + listings.changes.footprint();
  }

  // Returns the bytes that wait to be committed.
  size_t size() const {
    return text.size() + discarded_text.footprint() + discards.size() * sizeof(Discard) +
           listings.rejects.size() + listings.changes.size();
  }
  void clear() {
    tally = {};
    clear_rows();
  }
  void clear_rows() {
    text.clear();
    parts.clear();
    discards.clear();
    discarded_text.clear();
    changes.clear();
    for (const List list : all_lists) listings[list].clear();
  }
};

}  // namespace mrclean
