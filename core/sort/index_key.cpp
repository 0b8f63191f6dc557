#include "core/sort/index_key.h"

#include <algorithm>
#include <array>

namespace mrclean {

bool is_less_by_reading(const IndexKey& a, const IndexKey& b) {
  constexpr size_t longest_piece = size_t{64} << 10;
  std::array<Bytes, 2> buffers;
  const size_t common = std::min(a.size, b.size);
  for (size_t at = 0, size = 0; at < common; at += size) {
    size = std::min(at == 0 ? Block::longest_index_key : longest_piece, common - at);
    const auto piece = [&](const IndexKey& key, Bytes& buffer) {
      buffer.clear();
      return at + size <= key.start.size() ? key.start.substr(at, size)
                                           : key.segment->read(key.offset + at, size, buffer);
    };
    if (const int order = piece(a, buffers[0]).compare(piece(b, buffers[1])); order != 0)
      return order < 0;
  }
  return a.size < b.size;
}

}  // namespace mrclean
