#include "core/base/arena.h"

#include <algorithm>

namespace mrclean {
namespace {

constexpr size_t block_size = size_t{64} << 10;

}  // namespace

void Arena::poison([[maybe_unused]] const Bytes& block) {
#if MRCLEAN_HAS_ASAN
  ASAN_POISON_MEMORY_REGION(block.data(), block.capacity() + padding);
#endif
}

void Arena::clear() {
  for (const Bytes& block : std::span(blocks_).first(used_blocks_)) poison(block);
  std::erase_if(blocks_, [](const Bytes& block) { return block.capacity() > block_size; });
  used_blocks_ = 0;
  footprint_ = 0;
  next_ = nullptr;
  end_ = nullptr;
}

void Arena::next_block(size_t least) {
  if (used_blocks_ == blocks_.size()) blocks_.emplace_back();
  Bytes& block = blocks_[used_blocks_];
  ++used_blocks_;
  block.reserve(std::max(least + 1, block_size));
  poison(block);
  footprint_ += block.capacity();
  next_ = block.data();
  end_ = next_ + block.capacity();
}

}  // namespace mrclean
