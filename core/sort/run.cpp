#include "core/sort/run.h"

#include <algorithm>

#include "core/base/pages.h"
#include "core/system/file_system.h"

namespace mrclean {

std::string_view Segment::read(uint64_t start, size_t size, Bytes& buffer) const {
  if (in_memory()) return memory_.view().substr(start, size);
  char* out = buffer.room(size);
  if (file_->read_at(out, size, file_offset_ + start) != size) {
    throw failure("a spill file is shorter than what was written to it; try another --tmp-dir");
  }
  buffer.end_at(out + size);
  return {out, size};
}

void Segment::forget_before(uint64_t start, bool needs_room) {
  if (!needs_room && !in_memory()) return;
  const size_t worth_freeing = needs_room ? size_t{128} << 10 : huge_page;
  const size_t end = in_memory() ? start / worth_freeing * worth_freeing : start;
  if (end <= forgotten_ || (end < forgotten_ + worth_freeing && end < size_)) return;
  if (in_memory()) {
    return_pages(memory_.data() + forgotten_, end - forgotten_);
  } else {
    file_system().deallocate(file_->descriptor(), static_cast<off_t>(file_offset_ + forgotten_),
                             static_cast<off_t>(end - forgotten_));
  }
  forgotten_ = end;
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
    first_key = first_key.substr(0, segment.in_memory() ? 0 : Block::longest_index_key);
    char* start = index_.room(SortRecord::header_size + first_key.size() + sizeof block);
    char* key_end = copy_padded(start + SortRecord::header_size, first_key);
    index_.end_at(store(key_end, block));
    SortRecord::frame(start, key_end, key_end + sizeof block);
    segment.largest_block_ = std::max(segment.largest_block_, block.weight());
    if (block.records > 1)
      segment.largest_shared_block_ = std::max(segment.largest_shared_block_, block.weight());
    block = {block.start + block.stored_size(), 0, 0, 0, 0};
  };
  for_each_record(sorted, [&](SortRecord record) {
    const std::string_view bytes = record.bytes();
    if (block.weight() + bytes.size() > block_weight && block.records > 0) close_block();
    if (block.records++ == 0) first_key = record.key();
    block.size += static_cast<uint32_t>(bytes.size());
    append(bytes);
  });
  if (block.records > 0) close_block();
  segment.index_start_ = block.start;
  segment.size_ = block.start + index_.size();
}

Segment SegmentWriter::keep(std::span<const SortEntry> sorted, size_t most, size_t block_weight) {
  Segment segment;
  Bytes& memory = segment.memory_;
  memory.reserve(most);
  write(
      sorted, block_weight, segment,
      [&](std::string_view bytes) {
        memory.expect(memory.size() + bytes.size());
        memory.append_padded(bytes);
      },
      [](const Block&) {});
  memory.append(index_.view());
  return segment;
}

// Of the bytes that are staged.
void SegmentWriter::compress_last(Block& block) {
  if (!compressor_) compressor_ = {ZSTD_createCCtx(), ZSTD_freeCCtx};
  const size_t start = staging_.size() - block.size;
  const size_t size = compressor_
                          ? ZSTD_compressCCtx(compressor_.get(), compressed_.room(block.size),
                                              block.size, staging_.data() + start, block.size, 1)
                          : 0;
  if (ZSTD_isError(size) != 0 || size == 0) return;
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
