// bzip2 is slow to unpack, but its blocks do not depend on each other. Each is cut out of the file
// and given to libbz2 as a stream of its own, so that several threads can work ahead of the reader.

#include <bzlib.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <future>
#include <new>

#include "core/input/bzip2_pieces.h"
#include "core/input/decompress.h"
#include "core/system/cpu_shares.h"

namespace mrclean {
namespace {

// A block's text is about 900 KB, but with long runs of one byte it may be 46 MB. So only this much
// of it is unpacked at a time.
constexpr size_t most_unpacked_ahead = size_t{1280} << 10;
// What one block takes while it is unpacked: its packed bytes, libbz2's tables, and that text.
constexpr uint64_t block_memory = uint64_t{6} << 20;
// A piece that does not unpack may have been cut at a false mark, so it is joined to the next and
// tried again. After this many tries, the block is taken to be damaged.
constexpr int most_false_marks = 3;

// One block's text. The start of it is unpacked when the object is made.
class Block {
 public:
  explicit Block(const Bzip2Piece& piece) {
    if (!piece.has_checksum()) {
      state_ = State::broken;
      return;
    }
    packed_ = piece.as_stream();
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    stream_.next_in = packed_.data();
    stream_.avail_in = static_cast<unsigned>(packed_.size());
    unpack_more();
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { BZ2_bzDecompressEnd(&stream_); }

  bool is_broken() const { return state_ == State::broken; }

  // Returns 0 at the end, or once it is broken.
  size_t read(char* out, size_t size) {
    if (taken_ == text_.size() && state_ == State::has_more) unpack_more();
    if (is_broken()) return 0;
    const size_t count = text_.view().copy(out, size, taken_);
    taken_ += count;
    return count;
  }

 private:
  enum class State : uint8_t { has_more, whole, broken };

  void unpack_more() {
    text_.clear();
    taken_ = 0;
    stream_.next_out = text_.room(most_unpacked_ahead);
    stream_.avail_out = most_unpacked_ahead;
    const int result = BZ2_bzDecompress(&stream_);
    text_.end_at(stream_.next_out);
    const bool has_more = result == BZ_OK && stream_.avail_out == 0;
    if (has_more) return;
    const bool is_whole = result == BZ_STREAM_END && stream_.avail_in == 0;
    state_ = is_whole ? State::whole : State::broken;
    BZ2_bzDecompressEnd(&stream_);
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
  }

  std::string packed_;
  bz_stream stream_{};
  State state_ = State::has_more;
  Bytes text_;
  size_t taken_ = 0;
};

size_t blocks_to_unpack_ahead(UnpackLimits limits) {
  const uint64_t fitting = limits.memory_for_working_ahead() / block_memory;
  return std::min<uint64_t>(fitting, limits.threads - 1);
}

class Bzip2Reader final : public Stream {
 public:
  Bzip2Reader(Lookahead input, const std::string& name, UnpackLimits limits)
      : cutter_(std::move(input), name), name_(name), most_ahead_(blocks_to_unpack_ahead(limits)) {}

  size_t read(char* out, size_t size, bool wait) override {
    size_t done = 0;
    while (done < size && (block_ || begin_block(wait && done == 0))) {
      const size_t count = block_->read(out + done, size - done);
      if (block_->is_broken()) throw broken_block();
      if (count == 0) block_.reset();
      done += count;
    }
    return done;
  }

  uint64_t memory() const override { return (most_ahead_ + 1) * block_memory; }

 private:
  struct QueuedPiece {
    Bzip2Piece piece;
    std::future<std::unique_ptr<Block>> block{};  // unless the piece is an end
  };

  // Returns false at the end, or without `wait` if no piece has arrived.
  bool queue_piece(bool wait) {
    std::optional<Bzip2Piece> piece = cutter_.next(wait);
    if (!piece) return false;
    QueuedPiece& queued = queue_.emplace_back(QueuedPiece{std::move(*piece)});
    if (!queued.piece.is_block()) return true;
    // Given both policies, std::async defers only if the system grants no thread.
    const std::launch policy =
        most_ahead_ > 0 ? std::launch::async | std::launch::deferred : std::launch::deferred;
    queued.block = std::async(policy, [copy = queued.piece] {
      const WorkScope unpacking(Work::parallel);
      return std::make_unique<Block>(copy);
    });
    return true;
  }

  bool has_room_in_queue() const {
    const auto is_block = [](const QueuedPiece& queued) { return queued.block.valid(); };
    // The second bound is for a file of very many empty streams, which has pieces but no blocks.
    return std::cmp_less_equal(std::ranges::count_if(queue_, is_block), most_ahead_) &&
           queue_.size() <= 2 * most_ahead_;
  }

  std::optional<QueuedPiece> take_queued(bool wait) {
    if (queue_.empty() && !queue_piece(wait)) return std::nullopt;
    while (has_room_in_queue() && queue_piece(false)) {
    }
    QueuedPiece first = std::move(queue_.front());
    queue_.pop_front();
    return first;
  }

  // Returns false at the end, or without `wait` if no block has arrived.
  bool begin_block(bool wait) {
    std::optional<QueuedPiece> next = take_queued(wait);
    while (next && !next->block.valid()) {
      end_stream(next->piece);
      next = take_queued(wait);
    }
    if (!next) {
      if (wait && expects_mark_) throw cut_short();
      return false;
    }
    if (!expects_mark_) throw other_bytes();
    block_ = next->block.get();
    for (int joined = 0; block_->is_broken(); ++joined) {
      if (joined == most_false_marks) throw broken_block();
      const std::optional<QueuedPiece> rest = take_queued(true);
      if (!rest) throw joined == 0 ? cut_short() : broken_block();
      next->piece.join(rest->piece);
      block_ = std::make_unique<Block>(next->piece);
    }
    checksum_ = std::rotl(checksum_, 1) ^ next->piece.checksum();
    return true;
  }

  // Another stream's header may follow, or the zeros that fill a tape's block.
  void end_stream(const Bzip2Piece& end) {
    if (!end.has_checksum()) throw cut_short();
    if (end.checksum() != checksum_) throw damaged(name_, "bzip2", "its checksum is wrong");
    checksum_ = 0;
    const std::string_view rest = end.bytes_after_end();
    expects_mark_ = rest.find_first_not_of('\0') != rest.npos;
    if (!expects_mark_) return;
    if (!rest.starts_with('B')) throw other_bytes();
    if (rest.size() != bzip2_header_size || !rest.starts_with("BZh")) throw cut_short();
  }

  Error cut_short() const { return damaged(name_, "bzip2", "it is cut short"); }
  Error other_bytes() const { return damaged(name_, "bzip2", "other bytes follow its end"); }
  Error broken_block() const {
    return damaged(name_, "bzip2", "a block or its checksum is not valid");
  }

  Bzip2Cutter cutter_;
  std::string name_;
  size_t most_ahead_;
  std::deque<QueuedPiece> queue_;
  std::unique_ptr<Block> block_;
  uint32_t checksum_ = 0;     // of the stream's blocks so far
  bool expects_mark_ = true;  // a stream has begun, and not ended
};

}  // namespace

std::unique_ptr<Stream> read_bzip2(Lookahead input, const std::string& name, UnpackLimits limits) {
  return std::make_unique<Bzip2Reader>(std::move(input), name, limits);
}

}  // namespace mrclean
