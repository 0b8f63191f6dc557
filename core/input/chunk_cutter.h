#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/error.h"
#include "core/input/footer.h"

namespace mrclean {

// Cuts an input's blocks into chunks of whole records, and carries what is left of one block over
// to the next. One thread at a time.
class ChunkCutter {
 public:
  // Room before a block for the start of its first record.
  static constexpr size_t headroom = 4096;

  struct Piece {
    Chunk chunk;
    uint64_t offset = 0;  // of the chunk in the input's text
    uint64_t first_line = 0;
    std::string_view footer{};  // follows the chunk
  };
  struct Start {
    uint64_t offset;
    bool is_first;                 // of the input's records
    std::optional<uint64_t> line;  // if the pieces are to know theirs, at the cost of a pass
    bool has_footer;               // these are the input's last records
    size_t footer_records;
  };

  // The decoder must outlive it.
  ChunkCutter(const Decoder& decoder, Start start) : decoder_(decoder), next_(start) {}

  // The block follows the headroom. The piece lives in `buffer`, and may be empty.
  Piece cut(Bytes& buffer, bool last);
  uint64_t offset() const { return next_.offset; }

  // A quote that stays open for longer than a record is taken for a stray one, and the lines after
  // it for rows. These throw if later lines show that it was not.
  bool has_open_quote() const { return has_open_quote_; }
  void watch_open_quote(std::string_view lines);

 private:
  size_t whole_records(std::string_view text, bool last);
  size_t start_of_footer(std::string_view records, bool last);
  Error footer_too_long() const;

  const Decoder& decoder_;
  Start next_;
  Bytes carry_;
  size_t held_ = 0;      // the whole records that begin the carry, and may yet be the footer
  size_t searched_ = 0;  // the size of those when their start was found
  size_t tried_ = 0;     // the text after those, if it had no whole record
  bool has_open_quote_ = false;
  // So many empty lines have come that the records are taken to have ended.
  bool is_in_footer_ = false;
};

Error record_too_long();

}  // namespace mrclean
