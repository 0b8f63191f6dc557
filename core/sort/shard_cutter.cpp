#include "core/sort/shard_cutter.h"

#include <algorithm>
#include <cassert>
#include <functional>

#include "core/system/cpu_shares.h"

// A cursor walks the index of each run, and a heap gives the blocks of all runs in the order of
// their first keys. A shard takes blocks until it is heavy enough, and ends at the first key of the
// next block. The last block of each run may hold keys past that end, so the next shard reads it
// too, and each shard keeps only the records of its own range.
namespace mrclean {
namespace {

constexpr size_t index_window_size = 2048;

bool begins_with_record(std::string_view text) {
  return text.size() >= SortRecord::header_size &&
         text.size() >= SortRecord(text.data()).bytes().size();
}

size_t common_prefix_size(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// Walks the records of one slice. Each record tells where the next begins, so the processor cannot
// look ahead. Instead the walk asks memory for as much of the following slice as it has passed.
class SliceWalk {
 public:
  SliceWalk(std::string_view slice, std::string_view following)
      : next_(slice.data()),
        end_(slice.end()),
        ahead_(following.data()),
        ahead_end_(following.end()) {}

  size_t bytes_left() const { return static_cast<size_t>(end_ - next_); }
  SortRecord record() const { return SortRecord(next_); }
  IndexKey key() const { return {record().key()}; }

  void advance() {
    const auto size = static_cast<ptrdiff_t>(record().bytes().size());
    const char* limit = ahead_ + std::min(size, ahead_end_ - ahead_);
    for (; ahead_ < limit; ahead_ += SortRecord::cache_line) prefetch_far(ahead_);
    next_ += size;
    assert(next_ <= end_);
  }

 private:
  const char* next_;
  const char* end_;
  const char* ahead_;
  const char* ahead_end_;
};

}  // namespace

std::string_view ShardPlan::read(const Slice& slice, Bytes& buffer) {
  if (slice.compressed_size == 0) return slice.segment->read(slice.start, slice.size, buffer);
  if (!decompressor_) decompressor_ = {ZSTD_createDCtx(), ZSTD_freeDCtx};
  if (!decompressor_) throw std::bad_alloc();
  compressed_.clear();
  const std::string_view frames =
      slice.segment->read(slice.start, slice.compressed_size, compressed_);
  char* out = buffer.room(slice.size);
  const size_t unpacked =
      ZSTD_decompressDCtx(decompressor_.get(), out, slice.size, frames.data(), frames.size());
  if (unpacked != slice.size)
    throw failure("a spill file is not what was written to it; try another --tmp-dir");
  buffer.end_at(out + slice.size);
  return {out, slice.size};
}

std::vector<std::string_view> ShardPlan::read_slices(Bytes& buffer) {
  size_t from_disk = 0;
  for (const Slice& slice : slices) from_disk += slice.segment->in_memory() ? 0 : slice.size;
  buffer.clear();
  // All the room is made at once, so that no later slice moves an earlier one.
  [[maybe_unused]] const char* start = buffer.room(from_disk);
  std::vector<std::string_view> texts;
  texts.reserve(slices.size());
  for (const Slice& slice : slices) texts.push_back(read(slice, buffer));
  assert(buffer.data() == start);
  return texts;
}

void ShardPlan::load(Bytes& buffer, RadixSort& sort) {
  const std::vector<std::string_view> texts = read_slices(buffer);
  const IndexKey least = low.key();
  const IndexKey past = high ? high->key() : IndexKey();
  // Every key in the range begins with what its two ends have in common.
  sort.clear(common_prefix_size(least.start, past.start));
  for (size_t i = 0; i < texts.size(); ++i) {
    SliceWalk walk(texts[i], texts[std::min(i + 1, texts.size() - 1)]);
    while (walk.bytes_left() > 0 && walk.key() < least) walk.advance();
    // Only the last block can pass the end of the range.
    const size_t doubtful_bytes = high ? slices[i].segment->largest_block() : 0;
    while (walk.bytes_left() > doubtful_bytes || (walk.bytes_left() > 0 && walk.key() < past)) {
      sort.add(walk.record());
      walk.advance();
    }
  }
}

// Has the window begin with a whole record of the index. Returns false at the end of the run.
bool ShardCutter::Cursor::fill_window() {
  while (!begins_with_record(window_)) {
    if (segment_ == run_->size()) return false;
    const Segment& segment = (*run_)[segment_];
    const uint64_t start = segment.index_start() + index_read_;
    if (start == segment.size()) {
      ++segment_;
      index_read_ = 0;
      continue;
    }
    buffer_.clear();
    const size_t size = std::max(index_window_size, 2 * window_.size());
    window_ = segment.read(start, std::min<uint64_t>(size, segment.size() - start), buffer_);
  }
  return true;
}

bool ShardCutter::Cursor::advance() {
  if (!window_.empty()) {
    const size_t size = SortRecord(window_.data()).bytes().size();
    window_.remove_prefix(size);
    index_read_ += size;
  }
  if (!fill_window()) return false;
  const SortRecord entry(window_.data());
  block_ = load<Block>(entry.value().data());
  const Segment& segment = (*run_)[segment_];
  key_ = {entry.key(), block_.key_size, &segment, block_.start + SortRecord::header_size};
  if (segment.in_memory()) prefetch_near(window_.data() + 2 * SortRecord::cache_line);
  if (segment.in_memory() && !key_.is_whole()) {
    key_.start = segment.read(key_.offset, std::min(key_.size, Block::longest_index_key), buffer_);
    prefetch_near(key_.start.data() + block_.size);  // the next block's key
  }
  return true;
}

Block ShardCutter::Cursor::take_block() {
  Segment* segment = &(*run_)[segment_];
  const ShardPlan::Slice slice{segment, block_.start, block_.size, block_.compressed_size,
                               segment_ > 0 ? segment - 1 : nullptr};
  const bool extends_last = !slices_.empty() && slices_.back().segment == segment &&
                            (slices_.back().compressed_size == 0) == (slice.compressed_size == 0);
  if (extends_last) {
    slices_.back().size += slice.size;
    slices_.back().compressed_size += slice.compressed_size;
  } else {
    slices_.push_back(slice);
  }
  open_block_ = block_.records > 1 ? std::optional(slice) : std::nullopt;
  return block_;
}

void ShardCutter::Cursor::end_shard(std::vector<ShardPlan::Slice>& slices) {
  slices.insert(slices.end(), slices_.begin(), slices_.end());
  slices_.clear();
  if (open_block_) slices_.push_back(*open_block_);
}

ShardCutter::ShardCutter(std::span<Run> runs, size_t shard_weight)
    : shard_weight_(shard_weight), cursors_(runs.begin(), runs.end()) {
  assert(shard_weight > 0);
  for (Cursor& cursor : cursors_) {
    if (cursor.advance()) heap_.emplace_back(cursor);
  }
  std::make_heap(heap_.begin(), heap_.end(), std::greater());
}

// Returns the size of the blocks that it has taken.
size_t ShardCutter::take_blocks() {
  size_t size = 0;
  size_t weight = 0;
  // Blocks that begin with the same key go to one shard, so each taken block begins below `high`.
  HeldKey last_key;
  std::vector<HeapEntry> heap = std::move(heap_);  // a failed read leaves nothing more to cut
  while (!heap.empty()) {
    Cursor& least = *heap.front().cursor;
    if (weight >= shard_weight_ && last_key.key() < least.key()) break;
    std::pop_heap(heap.begin(), heap.end(), std::greater());
    heap.pop_back();
    const Block block = least.take_block();
    size += block.size;
    weight += block.weight();
    if (weight >= shard_weight_) last_key.hold(least.key());
    if (!least.advance()) continue;
    heap.emplace_back(least);
    std::push_heap(heap.begin(), heap.end(), std::greater());
  }
  heap_ = std::move(heap);
  return size;
}

bool ShardCutter::next(ShardPlan& plan) {
  const std::lock_guard lock(cutting_);
  const WorkScope serial(Work::serial);
  if (heap_.empty()) return false;
  plan.index = next_index_++;
  plan.low = low_;
  plan.size = take_blocks();
  plan.high.reset();
  if (!heap_.empty()) {
    low_.hold(heap_.front().cursor->key());
    plan.high = low_;
  }
  plan.slices.clear();
  for (Cursor& cursor : cursors_) cursor.end_shard(plan.slices);
  return true;
}

void ShardCutter::finish(const ShardPlan& plan, bool needs_room) {
  std::vector<std::pair<Segment*, Segment::Extent>> unused;
  const auto retire = [&](Segment* segment, uint64_t end) {
    const Segment::Extent extent = segment->retire_before(end, needs_room);
    if (extent.size > 0) unused.emplace_back(segment, extent);
  };
  std::unique_lock lock(finishing_);
  finished_early_.emplace(plan.index, plan.slices);
  // What lies before a shard's slices is unused once all earlier shards are finished.
  while (finished_early_.contains(finished_)) {
    for (const ShardPlan::Slice& slice : finished_early_.at(finished_)) {
      if (slice.earlier != nullptr) retire(slice.earlier, slice.earlier->size());
      retire(slice.segment, slice.start);
    }
    finished_early_.erase(finished_);
    ++finished_;
  }
  lock.unlock();
  for (const auto& [segment, extent] : unused) segment->release(extent);
}

}  // namespace mrclean
