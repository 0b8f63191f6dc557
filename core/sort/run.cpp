#include "core/sort/run.h"

#include <algorithm>

#include "core/base/pages.h"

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

void Segment::forget_before(uint64_t start) {
  const size_t end = start / huge_page * huge_page;
  if (!in_memory() || end <= forgotten_) return;
  return_pages(memory_.data() + forgotten_, end - forgotten_);
  forgotten_ = end;
}

// Gives `append` each record, and leaves the index in index_.
template <typename Append>
void SegmentWriter::write(std::span<const SortEntry> sorted, size_t block_weight, Segment& segment,
                          Append append) {
  index_.clear();
  Block block{};
  std::string_view first_key;
  const auto close_block = [&] {
    char* start = index_.room(SortRecord::header_size + first_key.size() + sizeof block);
    char* key_end = copy_padded(start + SortRecord::header_size, first_key);
    index_.end_at(store(key_end, block));
    SortRecord::frame(start, key_end, key_end + sizeof block);
    segment.largest_block_ = std::max(segment.largest_block_, block.weight());
    block = {block.start + block.size, 0, 0};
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
  write(sorted, block_weight, segment, [&](std::string_view bytes) {
    memory.expect(memory.size() + bytes.size());
    memory.append_padded(bytes);
  });
  memory.append(index_.view());
  return segment;
}

Segment SegmentWriter::spill(std::span<const SortEntry> sorted, size_t block_weight) {
  constexpr size_t write_size = size_t{256} << 10;
  if (!file_) file_ = std::make_shared<File>(File::temporary(folder_));
  Segment segment;
  segment.file_ = file_;
  segment.file_offset_ = file_size_;
  const auto flush = [&] {
    file_->write_at(staging_.view(), file_size_);
    file_size_ += staging_.size();
    staging_.clear();
  };
  write(sorted, block_weight, segment, [&](std::string_view bytes) {
    staging_.append_padded(bytes);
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
