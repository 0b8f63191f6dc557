#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/sort/record.h"
#include "core/system/file.h"

namespace mrclean {

// A stretch of a segment's records. The index has a record for each block, with the block's
// first key for a key and this for a value.
struct Block {
  uint64_t start;
  uint32_t size;
  uint32_t records;

  size_t weight() const { return size + records * sort_overhead; }
};

// Sorted records followed by their index, in memory or in a spill file. Any thread may read it.
class Segment {
 public:
  // Bytes from `start` on: in place, or else read onto the end of `buffer`.
  std::string_view read(uint64_t start, size_t size, Bytes& buffer) const;

  // Frees memory that holds only records before `start`. One thread at a time.
  void forget_before(uint64_t start);

  bool in_memory() const { return file_ == nullptr; }
  uint64_t index_start() const { return index_start_; }
  uint64_t size() const { return size_; }
  // The most that a merge holds of this segment outside the range of keys that it wants.
  size_t largest_block() const { return largest_block_; }

 private:
  friend class SegmentWriter;

  Bytes memory_;
  size_t forgotten_ = 0;
  std::shared_ptr<File> file_;
  uint64_t file_offset_ = 0;
  uint64_t index_start_ = 0;
  uint64_t size_ = 0;
  size_t largest_block_ = 0;
};

// Segments whose keys ascend from one to the next, with no key twice.
using Run = std::vector<Segment>;

// Writes one worker's segments, all to one spill file that it makes when it first needs it.
class SegmentWriter {
 public:
  explicit SegmentWriter(std::string folder) : folder_(std::move(folder)) {}

  // `most` is about the most that the records and their index may take.
  Segment keep(std::span<const SortEntry> sorted, size_t most, size_t block_weight);
  Segment spill(std::span<const SortEntry> sorted, size_t block_weight);

  // Later segments go to a new file, so that the old one can go when its segments do.
  void change_file();
  uint64_t bytes_spilled() const { return bytes_spilled_; }

 private:
  template <typename Append>
  void write(std::span<const SortEntry> sorted, size_t block_weight, Segment& segment,
             Append append);

  std::string folder_;
  std::shared_ptr<File> file_;
  uint64_t file_size_ = 0;
  uint64_t bytes_spilled_ = 0;
  Bytes index_;
  Bytes staging_;
};

}  // namespace mrclean
