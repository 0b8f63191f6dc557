#include <algorithm>
#include <deque>
#include <future>
#include <vector>

#include "core/data/decoder.h"
#include "core/input/converter.h"
#include "core/input/source.h"
#include "core/input/stream.h"
#include "core/system/cpu_shares.h"

namespace mrclean {
namespace {

// Converts the input as one text, which works for any encoding.
class WholeTranscoder final : public Filter {
 public:
  WholeTranscoder(Lookahead input, const std::string& encoding)
      : Filter(std::move(input)), converter_(encoding) {}

 private:
  // It goes through text_ because `room` may be smaller than a character.
  size_t convert(std::span<char> room) override {
    if (given_ == text_.size()) {
      text_.clear();
      given_ = 0;
      input().take(converter_.convert(input().buffered(), text_));
    }
    const size_t count = text_.view().copy(room.data(), room.size(), given_);
    given_ += count;
    return count;
  }

  void end_input() override {
    converter_.convert_last(input().buffered(), text_);
    input().take(input().buffered().size());
  }

  Converter converter_;
  Bytes text_;
  size_t given_ = 0;
};

// The first pieces are small, since a job may want no more of an input than its first rows.
constexpr size_t first_piece_size = size_t{16} << 10;
constexpr size_t full_piece_size = size_t{1} << 20;
// A smaller piece is not worth a thread.
constexpr size_t least_shared_size = size_t{256} << 10;
// The bytes of a piece, and their text, which may be three times as long.
constexpr uint64_t piece_memory = 4 * full_piece_size;

// In the encodings that are cut into pieces, no byte below the digits is a later byte of a
// character. So a character ends with each such byte, and line ends and commas are among them.
bool surely_ends_character(char byte) { return static_cast<unsigned char>(byte) < '0'; }

// Cuts the input into pieces that end with whole characters, and converts each as a text of its
// own. Further threads convert the next pieces while the reader takes the present one.
class PieceTranscoder final : public Stream {
 public:
  PieceTranscoder(Lookahead input, std::string encoding, size_t most_ahead)
      : input_(std::move(input)), encoding_(std::move(encoding)), most_ahead_(most_ahead) {}

  size_t read(char* out, size_t size, bool wait) override {
    size_t done = 0;
    while (done < size && (present_ || begin_next_piece(wait && done == 0))) {
      const size_t count = present_->text.view().copy(out + done, size - done, given_);
      done += count;
      given_ += count;
      if (given_ == present_->text.size()) spare_.push_back(std::move(present_));
    }
    return done;
  }

  uint64_t memory() const override { return input_.memory() + (most_ahead_ + 1) * piece_memory; }

 private:
  // Pieces are used again, since new memory is slow to touch.
  struct Piece {
    explicit Piece(const std::string& encoding) : converter(encoding) {}

    Converter converter;
    Bytes bytes;
    Bytes text;
    // This comes last so that it is destroyed first, which waits for the thread that uses the rest.
    std::future<void> converted;
  };

  // Returns false at the end, or without `wait` if no piece has arrived.
  bool begin_next_piece(bool wait) {
    if (queued_.empty() && !queue_piece(wait)) return false;
    const bool works_ahead = piece_size_ >= least_shared_size;
    while (works_ahead && queued_.size() <= most_ahead_ && queue_piece(false)) {
    }
    present_ = std::move(queued_.front());
    queued_.pop_front();
    given_ = 0;
    present_->converted.get();
    return true;
  }

  bool queue_piece(bool wait) {
    if (spare_.empty()) spare_.push_back(std::make_unique<Piece>(encoding_));
    Piece& piece = *spare_.back();
    if (!cut_piece(piece.bytes, wait)) return false;
    piece_size_ = std::min(2 * piece_size_, full_piece_size);

    // Given both policies, std::async defers only if the system grants no thread.
    const bool is_shared = most_ahead_ > 0 && piece.bytes.size() >= least_shared_size;
    const std::launch policy =
        is_shared ? std::launch::async | std::launch::deferred : std::launch::deferred;
    piece.converted = std::async(policy, [&piece] {
      const WorkScope converting(Work::parallel);
      piece.text.clear();
      piece.converter.convert_last(piece.bytes.view(), piece.text);
    });
    queued_.push_back(std::move(spare_.back()));
    spare_.pop_back();
    return true;
  }

  // Returns false at the end, or without `wait` if no place to cut has arrived.
  bool cut_piece(Bytes& piece, bool wait) {
    // So long a run without a line end or a comma is past the limit of a record in any encoding.
    constexpr size_t longest_piece = 4 * record_limit;
    piece.clear();
    piece.append(uncut_.view());
    size_t cut = 0;
    while (cut == 0) {
      char* room = piece.room(piece_size_);
      const std::string_view more(room, input_.read(room, piece_size_, wait));
      piece.end_at(more.end());
      if (more.empty() && !wait) break;
      const auto last = std::find_if(more.rbegin(), more.rend(), surely_ends_character);
      if (last != more.rend()) {
        cut = static_cast<size_t>(last.base() - piece.data());
      } else if (more.empty() || piece.size() >= longest_piece) {
        cut = piece.size();
        break;
      }
    }
    uncut_.clear();
    uncut_.append(piece.view().substr(cut));
    piece.resize(cut);
    return cut > 0;
  }

  Lookahead input_;
  std::string encoding_;
  size_t most_ahead_;
  size_t piece_size_ = first_piece_size;
  Bytes uncut_;  // what has been read past the last piece
  std::deque<std::unique_ptr<Piece>> queued_;
  std::unique_ptr<Piece> present_;
  size_t given_ = 0;  // of the present piece's text
  std::vector<std::unique_ptr<Piece>> spare_;
};

size_t pieces_to_convert_ahead(UnpackLimits limits) {
  // The one thread that reads the bytes could not keep more than these busy.
  constexpr size_t most_pieces = 8;
  if (limits.threads == 1) return 0;
  const uint64_t fitting = limits.memory_for_working_ahead() / piece_memory;
  return std::min<uint64_t>({fitting, limits.threads, most_pieces});
}

}  // namespace

bool means_utf8(std::string_view encoding) {
  const auto is = [&](std::string_view name) {
    return std::ranges::equal(encoding, name, {}, to_lower);
  };
  return is("") || is("utf-8") || is("utf8");
}

void check_encoding(const std::string& encoding) {
  if (!means_utf8(encoding)) const Converter known(encoding);
}

std::unique_ptr<Stream> transcode(Lookahead input, const std::string& encoding,
                                  UnpackLimits limits) {
  const bool has_room = limits.memory_for_working_ahead() >= piece_memory;
  if (has_room && Converter(encoding).has_single_low_bytes()) {
    return std::make_unique<PieceTranscoder>(std::move(input), encoding,
                                             pieces_to_convert_ahead(limits));
  }
  return std::make_unique<WholeTranscoder>(std::move(input), encoding);
}

}  // namespace mrclean
