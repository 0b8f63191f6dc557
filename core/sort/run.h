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

// A run is sorted records. It is made of segments, each of which is laid out as:
//
//   | block | block | ... | index |
//
// A block is some whole records, on disk perhaps as one zstd frame. The index has a SortRecord for
// each block. Its value is the Block, and its key is the start of the block's first key. A segment
// in memory leaves long keys out of its index, since the blocks are at hand.
namespace mrclean {

struct Block {
  static constexpr size_t longest_index_key = 256;

  uint64_t start;  // in the segment
  uint32_t size;
  uint32_t compressed_size;  // 0 if it is not compressed
  uint32_t records;
  uint32_t key_size;  // of its first key

  // The memory that sorting its records takes.
  size_t weight() const { return size + records * sort_overhead; }
  size_t stored_size() const { return compressed_size > 0 ? compressed_size : size; }
};

// Sorted records followed by their index, in memory or in a spill file. Any thread may read it.
class Segment {
 public:
  struct Extent {
    uint64_t start = 0;
    uint64_t size = 0;
  };

  // Returns bytes in place if they are in memory, and otherwise appends them to `buffer`.
  std::string_view read(uint64_t start, size_t size, Bytes& buffer) const;

  // Says that nothing before `end` will be read again, and returns the part of that which is now
  // worth releasing. Unless the room is needed, that is only whole huge pages, which is quick.
  // One thread at a time.
  Extent retire_before(uint64_t end, bool needs_room);
  // Gives the memory or the disk of a retired extent back. Any thread may call it.
  void release(Extent extent);

  bool in_memory() const { return file_ == nullptr; }
  uint64_t index_start() const { return index_start_; }
  uint64_t size() const { return size_; }
  uint64_t record_bytes() const { return record_bytes_; }
  // These two are weights. A merge holds at most one block of several records outside its range.
  size_t largest_block() const { return largest_block_; }
  size_t largest_shared_block() const { return largest_shared_block_; }

 private:
  friend class SegmentWriter;

  Bytes memory_;
  uint64_t retired_ = 0;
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

  // `most_bytes` is about the most that the records and their index may take in memory.
  Segment keep(std::span<const SortEntry> sorted, size_t most_bytes, size_t block_weight);
  Segment spill(std::span<const SortEntry> sorted, size_t block_weight, bool compresses);

  // Later segments go to a new file, so that the old one can go when its segments do.
  void change_file();
  uint64_t bytes_spilled() const { return bytes_spilled_; }

 private:
  template <typename Append, typename EndBlock>
  void write(std::span<const SortEntry> sorted, size_t block_weight, Segment& segment,
             Append append, EndBlock end_block);
  void add_to_index(const Block& block, std::string_view key_start);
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
