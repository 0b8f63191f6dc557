#pragma once

#include <zstd.h>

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

// A stretch of a segment's records. The index has a record for each block, with the start of the
// block's first key for a key and this for a value. In memory, where that is at hand, it has none.
struct Block {
  static constexpr size_t longest_index_key = 256;

  uint64_t start;
  uint32_t size;
  uint32_t compressed_size;  // 0 if it is not, as one whose first key is long never is
  uint32_t records;
  uint32_t key_size;

  size_t weight() const { return size + records * sort_overhead; }
  size_t stored_size() const { return compressed_size > 0 ? compressed_size : size; }
};

// Sorted records followed by their index, in memory or in a spill file. Any thread may read it.
class Segment {
 public:
  // Bytes from `start` on: in place, or else read onto the end of `buffer`.
  std::string_view read(uint64_t start, size_t size, Bytes& buffer) const;

  // Frees what holds only records before `start`. Unless the room is needed, that is only whole
  // huge pages, which is quick. One thread at a time.
  void forget_before(uint64_t start, bool needs_room);

  bool in_memory() const { return file_ == nullptr; }
  uint64_t index_start() const { return index_start_; }
  uint64_t size() const { return size_; }
  uint64_t record_bytes() const { return record_bytes_; }
  size_t largest_block() const { return largest_block_; }
  // Of those with several records: the most that a merge holds outside its range of keys.
  size_t largest_shared_block() const { return largest_shared_block_; }

 private:
  friend class SegmentWriter;

  Bytes memory_;
  size_t forgotten_ = 0;
  std::shared_ptr<File> file_;
  uint64_t file_offset_ = 0;
  uint64_t index_start_ = 0;
  uint64_t size_ = 0;
  uint64_t record_bytes_ = 0;
  size_t largest_block_ = 0;
  size_t largest_shared_block_ = 0;
};

// Segments whose keys ascend from one to the next, with no key twice.
using Run = std::vector<Segment>;

// Writes one worker's segments, all to one spill file that it makes when it first needs it.
class SegmentWriter {
 public:
  explicit SegmentWriter(std::string folder) : folder_(std::move(folder)) {}

  // `most` is about the most that the records and their index may take.
  Segment keep(std::span<const SortEntry> sorted, size_t most, size_t block_weight);
  Segment spill(std::span<const SortEntry> sorted, size_t block_weight, bool compresses);

  // Later segments go to a new file, so that the old one can go when its segments do.
  void change_file();
  uint64_t bytes_spilled() const { return bytes_spilled_; }

 private:
  template <typename Append, typename EndBlock>
  void write(std::span<const SortEntry> sorted, size_t block_weight, Segment& segment,
             Append append, EndBlock end_block);
  void compress_last(Block& block);

  std::string folder_;
  std::shared_ptr<File> file_;
  uint64_t file_size_ = 0;
  uint64_t bytes_spilled_ = 0;
  Bytes index_;
  Bytes staging_;
  Bytes compressed_;
  std::shared_ptr<ZSTD_CCtx> compressor_;
};

}  // namespace mrclean
