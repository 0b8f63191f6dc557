#pragma once

#include <zstd.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/sort/index_key.h"
#include "core/sort/radix_sort.h"

namespace mrclean {

// Where the records of one range of keys lie. The range is from `low` to just before `high`.
struct ShardPlan {
  struct Slice {
    Segment* segment;
    uint64_t start;
    size_t size;
    size_t compressed_size;  // 0 if it is not compressed
    Segment* earlier;        // the segment before it in the run, or null
  };

  uint64_t index = 0;
  HeldKey low;
  std::optional<HeldKey> high;
  std::vector<Slice> slices;  // whole blocks, so each may go past both ends of the range
  size_t size = 0;            // of the blocks that begin in the range

  // Fills `sort` with the range's records. They live until `buffer` changes.
  void load(Bytes& buffer, RadixSort& sort);

 private:
  std::string_view read(const Slice& slice, Bytes& buffer);
  std::vector<std::string_view> read_slices(Bytes& buffer);

  Bytes compressed_;
  std::shared_ptr<ZSTD_DCtx> decompressor_;
};

// Cuts runs into ranges of keys of about equal weight, from their indexes alone. Workers then load
// and sort the ranges side by side, which is how runs are merged.
class ShardCutter {
 public:
  ShardCutter(std::span<Run> runs, size_t shard_weight);

  // Plans the next range, or returns false after the last. Any thread may call it.
  bool next(ShardPlan& plan);
  // Says that a range's records are no longer used. Runs in memory shrink as the merge goes on,
  // which leaves that memory to whatever is made of them.
  void finish(const ShardPlan& plan, bool needs_room);

 private:
  // Walks the index of one run through a small window.
  class Cursor {
   public:
    explicit Cursor(Run& run) : run_(&run) {}
    // Moves to the next block, if there is one.
    bool advance();
    const IndexKey& key() const { return key_; }
    // Adds the present block to this shard.
    Block take_block();
    // Hands over this shard's slices, and keeps a block that may reach into the next shard.
    void end_shard(std::vector<ShardPlan::Slice>& slices);

   private:
    bool fill_window();

    Run* run_;
    size_t segment_ = 0;
    uint64_t index_read_ = 0;  // bytes of that segment's index
    std::string_view window_;
    Block block_{};
    IndexKey key_;
    Bytes buffer_;
    std::vector<ShardPlan::Slice> slices_;
    std::optional<ShardPlan::Slice> open_block_;
  };

  // The digest of the cursor's key settles most comparisons without a look at the cursor.
  struct HeapEntry {
    explicit HeapEntry(Cursor& at) : digest(RadixSort::digest(at.key().start, 0)), cursor(&at) {}
    bool operator>(const HeapEntry& other) const {
      return digest != other.digest ? digest > other.digest : other.cursor->key() < cursor->key();
    }

    uint64_t digest;
    Cursor* cursor;
  };

  size_t take_blocks();

  std::mutex cutting_;  // guards the five below
  size_t shard_weight_;
  std::vector<Cursor> cursors_;
  std::vector<HeapEntry> heap_;  // with the least key at the front
  uint64_t next_index_ = 0;
  HeldKey low_;

  std::mutex finishing_;  // guards the two below
  std::map<uint64_t, std::vector<ShardPlan::Slice>> finished_early_;
  uint64_t finished_ = 0;
};

}  // namespace mrclean
