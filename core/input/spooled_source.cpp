#include "core/input/spooled_source.h"

#include <algorithm>

namespace mrclean {

bool SpooledSource::read_ahead() {
  constexpr size_t block_size = size_t{256} << 10;
  if (has_ended_) return false;
  Bytes block;
  block.resize(stream_->read(block.room(block_size), block_size));
  spool_.write_at(block.view(), kept_);
  kept_ += block.size();
  has_ended_ = block.empty();
  return !has_ended_;
}

size_t SpooledSource::read(char* out, size_t size) {
  if (given_ == kept_) return has_ended_ ? 0 : stream_->read(out, size);
  const size_t count = spool_.read_at(out, std::min<uint64_t>(size, kept_ - given_), given_);
  given_ += count;
  return count;
}

}  // namespace mrclean
