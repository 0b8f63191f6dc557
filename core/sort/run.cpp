#include "core/sort/run.h"

#include <algorithm>
#include <cassert>

#include "core/base/pages.h"
#include "core/system/file_system.h"

namespace mrclean {
namespace {

// In memory a key can be read from its block. But that is a cache miss for the one thread that cuts
// shards, so a short key is copied to the index all the same.
std::string_view index_key_of(std::string_view key, const Segment& segment) {
  constexpr size_t longest_copied = 64;
  if (!segment.in_memory()) return key.substr(0, Block::longest_index_key);
  return key.substr(0, key.size() <= longest_copied ? key.size() : 0);
}

}  // namespace

std::string_view Segment::read(uint64_t start, size_t size, Bytes& buffer) const {
  if (in_memory()) return memory_.view().substr(start, size);
  char* out = buffer.room(size);
  if (file_->read_at(out, size, file_offset_ + start) != size) {
    throw failure("a spill file is shorter than what was written to it; try another --tmp-dir");
  }
  buffer.end_at(out + size);
  return {out, size};
}

Segment::Extent Segment::retire_before(uint64_t end, bool needs_room) {
  if (!needs_room && !in_memory()) return {};
  constexpr size_t smallest_release = size_t{128} << 10;
  const size_t unit = needs_room ? smallest_release : huge_page;
  if (in_memory()) end -= end % unit;
  const bool is_too_little = end < retired_ + unit && end < size_;
  if (end <= retired_ || is_too_little) return {};
  const Extent extent{retired_, end - retired_};
  retired_ = end;
  return extent;
}

void Segment::release(Extent extent) {
  if (extent.size == 0) return;
  assert(extent.start + extent.size <= size_);
  if (in_memory()) {
    return_pages(memory_.data() + extent.start, extent.size);
  } else {
    file_system().deallocate(file_->descriptor(), static_cast<off_t>(file_offset_ + extent.start),
                             static_cast<off_t>(extent.size));
  }
}

void SegmentWriter::add_to_index(const Block& block, std::string_view key_start) {
  char* start = index_.room(SortRecord::header_size + key_start.size() + sizeof block);
  char* key_end = copy_padded(start + SortRecord::header_size, key_start);
  char* end = store(key_end, block);
  SortRecord::frame(start, key_end, end);
  index_.end_at(end);
}

// Gives `append` each record and `end_block` each block, and leaves the index in index_.
template <typename Append, typename EndBlock>
void SegmentWriter::write(std::span<const SortEntry> sorted, size_t block_weight, Segment& segment,
                          Append append, EndBlock end_block) {
  index_.clear();
  Block block{};
  std::string_view first_key;
  const auto close_block = [&] {
    block.key_size = static_cast<uint32_t>(first_key.size());
    segment.record_bytes_ += block.size;
    end_block(block);
    add_to_index(block, index_key_of(first_key, segment));
    segment.largest_block_ = std::max(segment.largest_block_, block.weight());
    if (block.records > 1)
      segment.largest_shared_block_ = std::max(segment.largest_shared_block_, block.weight());
    block = {block.start + block.stored_size(), 0, 0, 0, 0};
  };
  for_each_record(sorted, [&](SortRecord record) {
    const std::string_view bytes = record.bytes();
    if (block.weight() + bytes.size() > block_weight && block.records > 0) close_block();
    if (block.records == 0) first_key = record.key();
    ++block.records;
    block.size += static_cast<uint32_t>(bytes.size());
    append(bytes);
  });
  if (block.records > 0) close_block();
  segment.index_start_ = block.start;
  segment.size_ = block.start + index_.size();
}

Segment SegmentWriter::keep(std::span<const SortEntry> sorted, size_t most_bytes,
                            size_t block_weight) {
  Segment segment;
  Bytes& memory = segment.memory_;
  memory.reserve(most_bytes);
  const auto append = [&](std::string_view bytes) {
    memory.expect(memory.size() + bytes.size());
    memory.append_padded(bytes);
  };
  write(sorted, block_weight, segment, append, [](const Block&) {});
  memory.append(index_.view());
  return segment;
}

// Compresses the block at the end of the staged bytes. One that would not shrink stays as it is.
void SegmentWriter::compress_last(Block& block) {
  constexpr int level = 1;
  assert(block.size <= staging_.size());
  if (!compressor_) compressor_ = {ZSTD_createCCtx(), ZSTD_freeCCtx};
  if (!compressor_) return;
  const size_t start = staging_.size() - block.size;
  const size_t size = ZSTD_compressCCtx(compressor_.get(), compressed_.room(block.size), block.size,
                                        staging_.data() + start, block.size, level);
  if (ZSTD_isError(size) != 0) return;
  staging_.resize(start);
  staging_.append({compressed_.data(), size});
  block.compressed_size = static_cast<uint32_t>(size);
}

Segment SegmentWriter::spill(std::span<const SortEntry> sorted, size_t block_weight,
                             bool compresses) {
  constexpr size_t write_size = size_t{256} << 10;
  if (!file_) file_ = std::make_shared<File>(File::temporary(folder_));
  Segment segment;
  segment.file_ = file_;
  segment.file_offset_ = file_size_;
  const auto put = [&](std::string_view bytes) {
    file_->write_at(bytes, file_size_);
    file_size_ += bytes.size();
  };
  const auto flush = [&] {
    put(staging_.view());
    staging_.clear();
  };
  // A record that is larger than this has a block to itself, and is not copied.
  const size_t largest_staged = std::max(block_weight, write_size);
  const auto append = [&](std::string_view bytes) {
    if (bytes.size() <= largest_staged) return staging_.append_padded(bytes);
    flush();
    put(bytes);
  };
  write(sorted, block_weight, segment, append, [&](Block& block) {
    // The rest of a long first key is read straight from its block, which must so stay plain.
    if (compresses && block.size <= largest_staged && block.key_size <= Block::longest_index_key)
      compress_last(block);
    if (staging_.size() >= write_size) flush();
  });
  staging_.append(index_.view());
  flush();
  bytes_spilled_ += segment.size_;
  return segment;
}

void SegmentWriter::change_file() {
  file_.reset();
  file_size_ = 0;
}

}  // namespace mrclean
