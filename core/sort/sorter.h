#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/origin.h"
#include "core/sort/radix_sort.h"
#include "core/sort/run.h"
#include "core/system/thread_pool.h"

namespace mrclean {

// One range of keys, sorted and reduced. Its records live until the visit returns.
struct Shard {
  uint64_t index;  // 0, 1, 2... in key order
  std::span<const SortEntry> entries;
  uint64_t size;                // in bytes, before reducing
  uint64_t total_size;          // of all the shards
  uint64_t first_position = 0;  // for whoever numbers the entries in key order
};

// What is known of a sorter's input while it is being read. Either may be null.
struct InputProgress {
  const std::atomic<uint64_t>* text_read = nullptr;  // the bytes that the job has read so far
  const std::atomic<double>* share_done = nullptr;   // of the stage; 0 if its size is unknown
};

// Sorts any number of records in a given amount of memory, on all workers. Each worker sorts what
// it was given into runs, which stay in memory while there is room and go to disk after that.
class Sorter {
 public:
  // Takes the records of one worker, and owns that worker's buffers.
  class alignas(64) Lane {
   public:
    Lane(Sorter& sorter, const std::string& spill_folder);

    // Where to write a key and then a value of at most `size` bytes together. Follow with add().
    char* room(size_t size) {
      size += SortRecord::header_size;
      const size_t bytes = buffer_.size() + size;
      if (bytes >= most_bytes_ || bytes + sort_.size() * sort_overhead >= most_weight_)
        make_room(size);
      if (buffer_.size() > small_job) buffer_.expect(bytes);
      char* start = buffer_.data() + buffer_.size();
      SortRecord(start + write_lead).prefetch(3 * SortRecord::cache_line);
      return start + SortRecord::header_size;
    }
    // `key` is the key or a padded copy. A copy is quicker to read than what was only just written.
    void add(std::string_view key, const char* value_end) {
      char* start = buffer_.data() + buffer_.size();
      SortRecord::frame(start, start + SortRecord::header_size + key.size(), value_end);
      buffer_.end_at(value_end);
      sort_.add(SortRecord(start), key);
    }

    // Writes a whole record. Both texts must be padded.
    void add(std::string_view key, std::string_view value) {
      char* key_end = copy_padded(room(key.size() + value.size()), key);
      add(key, value.empty() ? key_end : copy_padded(key_end, value));
    }

   private:
    friend class Sorter;
    // Up to this many bytes, page faults cost less than having huge pages supplied.
    static constexpr size_t small_job = size_t{1} << 20;
    // How far ahead the buffer is prefetched. It is about a batch of records, which is too short a
    // burst for the processor's own prefetcher.
    static constexpr size_t write_lead = 8192;

    void make_room(size_t size);
    void close_run(bool more_follows);
    void keep_in_buffer(std::span<const SortEntry> entries);
    std::span<const SortEntry> sort_and_reduce();

    Sorter& sorter_;
    size_t most_bytes_ = 0;   // of a run
    size_t most_weight_ = 0;  // of a run with the overhead of sorting it
    bool spills_ = false;
    Bytes buffer_;
    RadixSort sort_;
    Arena reduced_;
    SegmentWriter writer_;
    std::vector<Run> runs_;
    uint64_t removed_ = 0;
  };

  using Visit = std::function<void(size_t worker, const Shard&)>;

  // Without a reducer, no two records may have the same key.
  // Records that come to far more than the text that was read are compressed on disk.
  Sorter(ThreadPool& pool, size_t memory, const std::string& spill_folder, const Reducer* reducer,
         InputProgress input = {});

  Lane& lane(size_t worker) { return lanes_[worker]; }
  // Visits the shards side by side, started in order, and frees them. All records must be in.
  // Where the visits may spill in their turn, spill files shrink as they are read, which is slow.
  void merge(const Visit& visit, bool visits_spill = false);

  // How many records the reducer took away.
  uint64_t removed() const;
  uint64_t bytes_spilled() const;
  size_t merge_passes() const { return merge_passes_; }

 private:
  size_t memory_run_size(size_t runs_so_far) const;
  bool claim_memory(size_t size);
  void count_run(size_t size);
  size_t block_weight(size_t run_weight) const;
  size_t overlap_of(const Run& run) const;
  size_t overlap_of(std::span<const Run> runs) const;
  void choose_mergers(std::span<const Run> runs);
  size_t most_overlap() const;
  size_t fan_in(std::span<const Run> runs) const;
  std::vector<Run> merge_some(std::vector<Run> runs);
  void visit_shards(std::span<Run> runs, const Visit& visit, bool needs_room);
  Run merge_to_disk(std::span<Run> runs);

  ThreadPool& pool_;
  const Reducer* reducer_;
  InputProgress input_;
  std::atomic<uint64_t> run_bytes_ = 0;
  std::atomic<bool> compresses_ = false;
  size_t work_area_;                // what one worker may use to sort
  size_t mergers_ = 0;              // the workers that merge
  size_t merge_area_ = 0;           // what each of those may use
  std::atomic<size_t> run_memory_;  // what is left for runs
  std::deque<Lane> lanes_;
  size_t merge_passes_ = 0;
};

}  // namespace mrclean
