#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/input/stream.h"

// A bzip2 file is one or more streams. Each is a header of four bytes, some blocks, and an end. A
// block and an end both begin with a mark of 48 bits and a checksum of 32. They may begin at any
// bit, and nothing tells their length. So the file is cut wherever a mark appears. That may also
// happen by chance, about once in 20 TB, and the two pieces must then be joined again.
namespace mrclean {

inline constexpr size_t bzip2_header_size = 4;

// The bits from one mark up to the next, or to the end of the file.
struct Bzip2Piece {
  std::string bytes;     // the first and the last may hold bits of the neighbours too
  size_t first_bit = 0;  // within the first byte
  size_t bit_count = 0;

  bool is_block() const;
  bool has_checksum() const;
  // A block has the checksum of its text, and an end has one of all the stream's blocks.
  uint32_t checksum() const;
  // The whole bytes between an end and the next mark.
  std::string_view bytes_after_end() const;

  void join(const Bzip2Piece& next);
  // Makes a block into a bzip2 stream that holds nothing else.
  std::string as_stream() const;

 private:
  // Up to 56 bits, from an offset after the first bit. Any bits past the last byte are zeros.
  uint64_t bits(size_t offset, size_t count) const;
};

// Cuts a bzip2 file at each mark.
class Bzip2Cutter {
 public:
  // The input must begin with a header and a mark. Errors call it `name`.
  Bzip2Cutter(Lookahead input, std::string name);

  // Empty at the end, or without `wait` if no whole piece has arrived.
  std::optional<Bzip2Piece> next(bool wait);

 private:
  std::optional<size_t> find_mark();
  Bzip2Piece cut_at(size_t bit);

  Lookahead input_;  // its buffer begins with the next piece
  std::string name_;
  size_t first_bit_ = 0;  // of that piece, within the first byte
  size_t searched_;       // no further mark begins in this many bytes of the buffer
  bool has_ended_ = false;
};

// Text could begin as the header does, so the mark after that must be there too.
bool begins_bzip2(Lookahead& input);

}  // namespace mrclean
