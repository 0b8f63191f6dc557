#include "core/sort/shard_cutter.h"

#include <algorithm>

namespace mrclean {
namespace {

constexpr size_t window_size = 2048;
constexpr auto later = [](const auto* a, const auto* b) { return b->key() < a->key(); };

bool begins_with_record(std::string_view text) {
  return text.size() >= SortRecord::header_size &&
         text.size() >= SortRecord(text.data()).bytes().size();
}

}  // namespace

std::string_view ShardPlan::read(const Slice& slice, Bytes& buffer) {
  if (slice.compressed_size == 0) return slice.segment->read(slice.start, slice.size, buffer);
  if (!decompressor_) decompressor_ = {ZSTD_createDCtx(), ZSTD_freeDCtx};
  if (!decompressor_) throw std::bad_alloc();
  compressed_.clear();
  const std::string_view frames =
      slice.segment->read(slice.start, slice.compressed_size, compressed_);
  char* out = buffer.room(slice.size);
  if (ZSTD_decompressDCtx(decompressor_.get(), out, slice.size, frames.data(), frames.size()) !=
      slice.size)
    throw failure("a spill file is not what was written to it; try another --tmp-dir");
  buffer.end_at(out + slice.size);
  return {out, slice.size};
}

void ShardPlan::load(Bytes& buffer, RadixSort& sort) {
  size_t from_disk = 0;
  for (const Slice& slice : slices) from_disk += slice.segment->in_memory() ? 0 : slice.size;
  buffer.clear();
  buffer.room(from_disk);  // once, so that no later slice moves an earlier one
  std::vector<std::string_view> texts;
  texts.reserve(slices.size());
  for (const Slice& slice : slices) texts.push_back(read(slice, buffer));
  const IndexKey least = *low;
  const IndexKey past = high ? **high : IndexKey();
  // Every key in the range begins with what its two ends have in common.
  sort.clear(static_cast<size_t>(std::ranges::mismatch(least.start, past.start).in1 -
                                 least.start.begin()));
  for (size_t i = 0; i < texts.size(); ++i) {
    // Each record tells where the next begins, so memory must be asked for well ahead.
    const std::string_view later_text = texts[std::min(i + 1, texts.size() - 1)];
    const char* ahead = later_text.data();
    const auto after = [&](const char* record) {
      const char* end = SortRecord(record).bytes().end();
      const char* limit = ahead + std::min(end - record, later_text.end() - ahead);
      for (; ahead < limit; ahead += 64) prefetch_far(ahead);
      return end;
    };
    const char* next = texts[i].data();
    const char* end = texts[i].end();
    while (next != end && IndexKey{SortRecord(next).key()} < least) next = after(next);
    // Only the last block can pass the end of the range.
    const char* sure = end - std::min(texts[i].size(), slices[i].segment->largest_block());
    for (; next != end && (next < sure || !high || IndexKey{SortRecord(next).key()} < past);
         next = after(next)) {
      sort.add(SortRecord(next));
    }
  }
}

bool ShardCutter::Cursor::advance() {
  if (!window_.empty()) {
    const size_t size = SortRecord(window_.data()).bytes().size();
    window_.remove_prefix(size);
    index_read_ += size;
  }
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
    const size_t size = std::max(window_size, 2 * window_.size());
    window_ = segment.read(start, std::min<uint64_t>(size, segment.size() - start), buffer_);
  }
  const SortRecord entry(window_.data());
  block_ = load<Block>(entry.value().data());
  const Segment& segment = (*run_)[segment_];
  key_ = {entry.key(), block_.key_size, &segment, block_.start + SortRecord::header_size};
  if (segment.in_memory()) {
    key_.start = segment.read(key_.offset, std::min(key_.size, Block::longest_index_key), buffer_);
    prefetch_near(key_.start.data() + block_.size);  // the next block's key
  }
  return true;
}

Block ShardCutter::Cursor::take_block() {
  Segment* segment = &(*run_)[segment_];
  const Block& block = block_;
  const ShardPlan::Slice slice{segment, block.start, block.size, block.compressed_size,
                               segment_ > 0 ? segment - 1 : nullptr};
  if (!slices_.empty() && slices_.back().segment == segment &&
      (slices_.back().compressed_size == 0) == (slice.compressed_size == 0)) {
    slices_.back().size += slice.size;
    slices_.back().compressed_size += slice.compressed_size;
  } else {
    slices_.push_back(slice);
  }
  open_block_ = block.records > 1 ? std::optional(slice) : std::nullopt;
  return block;
}

void ShardCutter::Cursor::end_shard(std::vector<ShardPlan::Slice>& slices) {
  slices.insert(slices.end(), slices_.begin(), slices_.end());
  slices_.clear();
  if (open_block_) slices_.push_back(*open_block_);
}

ShardCutter::ShardCutter(std::span<Run> runs, size_t shard_weight)
    : shard_weight_(shard_weight), cursors_(runs.begin(), runs.end()) {
  for (Cursor& cursor : cursors_) {
    if (cursor.advance()) heap_.push_back(&cursor);
  }
  std::ranges::make_heap(heap_, later);
}

bool ShardCutter::next(ShardPlan& plan) {
  const std::lock_guard lock(mutex_);
  if (heap_.empty()) return false;
  plan.index = next_index_++;
  plan.low = low_;
  plan.size = 0;
  size_t weight = 0;
  // Blocks that begin with the same key go to one shard, so each taken block begins below `high`.
  HeldKey last_key;
  std::vector<Cursor*> heap = std::move(heap_);  // a failed read leaves nothing more to cut
  while (!heap.empty() && (weight < shard_weight_ || !(*last_key < heap.front()->key()))) {
    std::ranges::pop_heap(heap, later);
    last_key.hold(heap.back()->key());
    const Block block = heap.back()->take_block();
    plan.size += block.size;
    weight += block.weight();
    if (heap.back()->advance()) {
      std::ranges::push_heap(heap, later);
    } else {
      heap.pop_back();
    }
  }
  heap_ = std::move(heap);
  plan.high.reset();
  if (!heap_.empty()) {
    low_.hold(heap_.front()->key());
    plan.high = low_;
  }
  plan.slices.clear();
  for (Cursor& cursor : cursors_) cursor.end_shard(plan.slices);
  return true;
}

void ShardCutter::finish(const ShardPlan& plan, bool needs_room) {
  const std::lock_guard lock(finishing_);
  finished_early_.emplace(plan.index, plan.slices);
  for (; const auto oldest = finished_early_.extract(finished_); ++finished_) {
    for (const ShardPlan::Slice& slice : oldest.mapped()) {
      if (slice.earlier != nullptr) slice.earlier->forget_before(slice.earlier->size(), needs_room);
      slice.segment->forget_before(slice.start, needs_room);
    }
  }
}

}  // namespace mrclean
