#include "core/input/bzip2_pieces.h"

#include <array>
#include <utility>

#include "core/input/decompress.h"

namespace mrclean {
namespace {

constexpr uint64_t block_mark = 0x314159265359;
constexpr uint64_t end_mark = 0x177245385090;
constexpr size_t mark_bits = 48;
constexpr size_t mark_size = mark_bits / 8;
constexpr size_t checksum_bits = 32;
// So many bits fit a word beside the up to 7 that precede them in their first byte.
constexpr size_t most_bits_at_once = 56;

// The 900,000 symbols of a block take at most 20 bits each.
constexpr size_t longest_piece = size_t{3} << 20;

// The `count` bits that begin `shift` bits into eight bytes. In bzip2, the highest bit comes first.
uint64_t bits_at(const char* bytes, size_t shift, size_t count) {
  assert(shift < 8 && count > 0 && count <= most_bits_at_once);
  const uint64_t word = __builtin_bswap64(load<uint64_t>(bytes));
  return (word << shift) >> (64 - count);
}

bool is_mark(uint64_t bits) { return bits == block_mark || bits == end_mark; }

// A table that rules out most places for a mark by a look at one byte. In entry v, bit s is set if
// a mark that begins s bits into some byte would give the value v to the byte `distance` further
// on.
constexpr std::array<uint8_t, 256> shifts_that_give(size_t distance) {
  std::array<uint8_t, 256> shifts{};
  for (const uint64_t mark : {block_mark, end_mark}) {
    for (size_t shift = 0; shift < 8; ++shift) {
      const auto byte = static_cast<uint8_t>(mark >> (mark_bits - 8 * (distance + 1) + shift));
      shifts[byte] |= static_cast<uint8_t>(1U << shift);
    }
  }
  return shifts;
}

// Appends bits to a string, the highest first.
class BitWriter {
 public:
  explicit BitWriter(std::string& bytes) : bytes_(bytes) {}

  void write(uint64_t bits, size_t count) {
    assert(count <= most_bits_at_once);
    waiting_ = waiting_ << count | bits;
    waiting_count_ += count;
    while (waiting_count_ >= 8) {
      waiting_count_ -= 8;
      bytes_.push_back(static_cast<char>(waiting_ >> waiting_count_));
    }
  }
  void fill_last_byte() { write(0, (8 - waiting_count_) % 8); }

 private:
  std::string& bytes_;
  uint64_t waiting_ = 0;
  size_t waiting_count_ = 0;
};

}  // namespace

uint64_t Bzip2Piece::bits(size_t offset, size_t count) const {
  offset += first_bit;
  std::array<char, sizeof(uint64_t)> word{};
  bytes.copy(word.data(), word.size(), offset / 8);
  return bits_at(word.data(), offset % 8, count);
}

bool Bzip2Piece::is_block() const { return bits(0, mark_bits) == block_mark; }

bool Bzip2Piece::has_checksum() const { return bit_count >= mark_bits + checksum_bits; }

uint32_t Bzip2Piece::checksum() const {
  return static_cast<uint32_t>(bits(mark_bits, checksum_bits));
}

std::string_view Bzip2Piece::bytes_after_end() const {
  return std::string_view(bytes).substr((first_bit + mark_bits + checksum_bits + 7) / 8);
}

void Bzip2Piece::join(const Bzip2Piece& next) {
  bytes.resize((first_bit + bit_count) / 8);
  bytes += next.bytes;
  bit_count += next.bit_count;
}

std::string Bzip2Piece::as_stream() const {
  std::string stream = "BZh9";  // the largest size of block, which suits any
  stream.reserve(bzip2_header_size + bytes.size() + 2 * mark_size);
  BitWriter writer(stream);
  for (size_t offset = 0; offset < bit_count; offset += most_bits_at_once) {
    const size_t count = std::min(most_bits_at_once, bit_count - offset);
    writer.write(bits(offset, count), count);
  }
  writer.write(end_mark, mark_bits);
  // The checksum of a stream of one block is that of the block.
  writer.write(checksum(), checksum_bits);
  writer.fill_last_byte();
  return stream;
}

Bzip2Cutter::Bzip2Cutter(Lookahead input, std::string name)
    : input_(std::move(input)), name_(std::move(name)), searched_(mark_size) {
  input_.take(bzip2_header_size);
}

// Returns the offset in bits of the buffer's second mark.
std::optional<size_t> Bzip2Cutter::find_mark() {
  static constexpr auto by_second_byte = shifts_that_give(1);
  static constexpr auto by_third_byte = shifts_that_give(2);
  const std::string_view bytes = input_.buffered();
  size_t at = searched_;
  for (; at + mark_size < bytes.size(); ++at) {
    const unsigned shifts = by_second_byte[static_cast<uint8_t>(bytes[at + 1])] &
                            by_third_byte[static_cast<uint8_t>(bytes[at + 2])];
    if (shifts == 0) continue;
    for (size_t shift = 0; shift < 8; ++shift) {
      if (is_mark(bits_at(&bytes[at], shift, mark_bits))) return at * 8 + shift;
    }
  }
  searched_ = at;
  return std::nullopt;
}

Bzip2Piece Bzip2Cutter::cut_at(size_t bit) {
  Bzip2Piece piece{std::string(input_.buffered().substr(0, (bit + 7) / 8)), first_bit_,
                   bit - first_bit_};
  input_.take(bit / 8);
  first_bit_ = bit % 8;
  searched_ = mark_size;
  return piece;
}

std::optional<Bzip2Piece> Bzip2Cutter::next(bool wait) {
  constexpr size_t read_size = size_t{128} << 10;
  while (!has_ended_) {
    if (const std::optional<size_t> bit = find_mark()) return cut_at(*bit);
    if (searched_ > longest_piece) throw damaged(name_, "bzip2", "a block has no end");
    if (input_.fill(read_size, wait)) continue;
    if (!wait) break;
    has_ended_ = true;
    return cut_at(input_.buffered().size() * 8);
  }
  return std::nullopt;
}

bool begins_bzip2(Lookahead& input) {
  const std::string_view head = input.peek(bzip2_header_size + mark_size);
  return head.size() == bzip2_header_size + mark_size && head.starts_with("BZh") &&
         is_mark(bits_at(&head[bzip2_header_size], 0, mark_bits));
}

}  // namespace mrclean
