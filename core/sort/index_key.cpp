#include "core/sort/index_key.h"

#include <algorithm>

namespace mrclean {
namespace {

// The piece lives until `buffer` changes.
std::string_view piece_of(const IndexKey& key, size_t at, size_t size, Bytes& buffer) {
  if (at + size <= key.start.size()) return key.start.substr(at, size);
  buffer.clear();
  return key.segment->read(key.offset + at, size, buffer);
}

}  // namespace

bool is_less_by_reading(const IndexKey& a, const IndexKey& b) {
  constexpr size_t longest_piece = size_t{64} << 10;
  Bytes buffer_a;
  Bytes buffer_b;
  const size_t common = std::min(a.size, b.size);
  for (size_t at = 0; at < common;) {
    // The first piece is the part that an index holds, which needs no reading.
    const size_t size = std::min(at == 0 ? Block::longest_index_key : longest_piece, common - at);
    const int order = piece_of(a, at, size, buffer_a).compare(piece_of(b, at, size, buffer_b));
    if (order != 0) return order < 0;
    at += size;
  }
  return a.size < b.size;
}

}  // namespace mrclean
