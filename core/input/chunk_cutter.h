#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/error.h"
#include "core/input/footer.h"
#include "core/input/prescan.h"

namespace mrclean {

// Cuts an input's blocks into chunks of whole records, and carries what is left of one block over
// to the next. One thread at a time may use it.
//
// A block is read into its buffer after some headroom. The carry is copied into that, so the block
// itself need not move:
//
//   buffer:  | unused headroom | carry | block                           |
//   text:                      | chunk       | held records | unfinished |
//
// Held records are whole, but would be the footer if the input ended here. They and the unfinished
// record are the next carry. If a carry outgrows the headroom, blocks are appended to it instead.
class ChunkCutter {
 public:
  static constexpr size_t headroom = 4096;

  struct Piece {
    Chunk chunk;
    uint64_t offset = 0;  // of the chunk in the input's text
    uint64_t first_line = 0;
    std::string_view footer{};  // follows the chunk
  };
  // Where the next chunk begins, and what is known of the records from there on.
  struct Start {
    uint64_t offset;
    bool is_first;                 // no record of the input comes before it
    std::optional<uint64_t> line;  // set if the pieces are to know theirs, at the cost of a pass
    bool has_footer;               // the blocks go on to the input's last records
    size_t footer_records;         // as given by --skip-last
  };

  // The decoder must outlive it.
  ChunkCutter(const Decoder& decoder, Start start) : decoder_(decoder), next_(start) {}

  // The block follows the headroom in `buffer`, and `prescanned` is what prescan_block() gave for
  // it. The piece lives in `buffer`, and may be empty.
  Piece cut(Bytes& buffer, bool last, const RecordFinder& prescanned);
  uint64_t offset() const { return next_.offset; }

  // A quote that stays open for longer than a record may be is taken for a stray one, and the lines
  // after it for rows.
  bool has_open_quote() const { return has_open_quote_; }
  // Takes the next lines after such a quote. Throws if they close it, so that it was not stray.
  void watch_open_quote(std::string_view lines);

 private:
  size_t whole_records(std::string_view text, bool last, const RecordFinder& prescanned);
  size_t start_of_footer(std::string_view records, bool last);
  Error footer_too_long() const;

  const Decoder& decoder_;
  Start next_;
  Bytes carry_;
  size_t held_size_ = 0;         // of the held records, with which the carry begins
  size_t last_footer_size_ = 0;  // of the held records when their start was last searched for
  size_t fruitless_size_ = 0;    // of the last text that was searched, if it had no whole record
  bool has_open_quote_ = false;
  // So many empty lines have come that the records are taken to have ended.
  bool is_in_footer_ = false;
};

Error record_too_long();

}  // namespace mrclean
