#include "core/input/chunk_cutter.h"

#include <algorithm>

namespace mrclean {
namespace {

// The start of `text` within which its first record must end, or nothing if the text is too short
// to break the limit.
std::optional<std::string_view> longest_record_in(std::string_view text) {
  if (text.size() <= record_limit) return std::nullopt;
  // The limit does not count the line end. A CR is known to end a line only once the next byte has
  // come.
  const size_t size = record_limit + (text[record_limit] == '\r' ? 2 : 1);
  if (text.size() < size) return std::nullopt;
  return text.substr(0, size);
}

}  // namespace

Error record_too_long() {
  return failure(
      "a record is longer than the limit of {} MiB; is this text with line ends? "
      "(UTF-16 needs --encoding, and one large JSON object needs --records)",
      record_limit >> 20);
}

void ChunkCutter::watch_open_quote(std::string_view lines) {
  if (!has_open_quote_) return;
  const std::optional<bool> closes = decoder_.closes_quote(lines);
  if (!closes) return;  // the lines do not tell yet
  has_open_quote_ = false;
  if (!*closes) return;
  throw failure(
      "a quoted field is longer than the limit of {} MiB for a record. Give --no-quotes if quotes "
      "are plain text here.",
      record_limit >> 20);
}

// Returns the size of the whole records with which `text` begins. Only the first of them can be
// past the limit, since the others have come since the last search.
size_t ChunkCutter::whole_records(std::string_view text, bool last,
                                  const RecordFinder& prescanned) {
  // To search a long record anew for each block would take time by its square. So the text must
  // first have grown by an eighth.
  constexpr size_t quick_to_search = size_t{1} << 20;
  const size_t worth_searching = std::min(fruitless_size_ + fruitless_size_ / 8, record_limit);
  if (!last && fruitless_size_ > quick_to_search && text.size() < worth_searching) return 0;

  const bool is_first = next_.is_first && held_size_ == 0;
  size_t size = text.size();
  if (!last)
    size = prescanned ? prescanned(text, is_first) : decoder_.whole_records(text, is_first);
  fruitless_size_ = size == 0 ? text.size() : 0;

  const std::optional<std::string_view> longest = longest_record_in(text);
  if (!longest || decoder_.whole_records(*longest, is_first) > 0) {
    watch_open_quote(text.substr(0, size));
    return size;
  }
  // The first record is too long, unless it only seems so because of a stray quote.
  const size_t within_limit = decoder_.lines_if_quote_is_open(*longest);
  if (within_limit == 0) throw record_too_long();
  const size_t lines = last ? size : decoder_.lines_if_quote_is_open(text);
  has_open_quote_ = true;
  watch_open_quote(text.substr(within_limit, lines - within_limit));
  return has_open_quote_ ? lines : size;
}

Error ChunkCutter::footer_too_long() const {
  if (next_.footer_records > 0) {
    return failure("--skip-last would hold back more than {} MiB, which is its limit",
                   record_limit >> 20);
  }
  return failure(
      "more than {} MiB of rows that are only separators stand between two others, which is the "
      "limit",
      record_limit >> 20);
}

// Returns the size of the records that cannot be a part of the footer, whatever follows.
size_t ChunkCutter::start_of_footer(std::string_view records, bool last) {
  constexpr size_t quick_to_search = size_t{64} << 10;
  if (!next_.has_footer) return records.size();
  if (is_in_footer_) {
    if (find_footer(records, 1, decoder_).records_end > 0) throw LineError(0, footer_too_long());
    return 0;
  }
  // To search a long footer anew for each block would take time by its square. So it must first
  // have grown by a quarter.
  const size_t worth_searching = last_footer_size_ + last_footer_size_ / 4;
  if (!last && last_footer_size_ > quick_to_search && records.size() < worth_searching) return 0;
  const auto [start, records_end] = find_footer(records, next_.footer_records, decoder_);
  if (records_end - start > record_limit) throw footer_too_long();
  last_footer_size_ = records.size() - start;
  is_in_footer_ = records.size() - records_end > record_limit;
  return start;
}

ChunkCutter::Piece ChunkCutter::cut(Bytes& buffer, bool last, const RecordFinder& prescanned) {
  assert(buffer.size() >= headroom);
  assert(held_size_ <= carry_.size());
  const bool fits_headroom = carry_.size() <= headroom;
  std::string_view text;
  if (fits_headroom) {
    const size_t start = headroom - carry_.size();
    carry_.view().copy(buffer.data() + start, carry_.size());
    text = buffer.view().substr(start);
  } else {
    carry_.append(buffer.view().substr(headroom));
    text = carry_.view();
  }

  size_t whole_size = held_size_;
  try {
    whole_size += whole_records(text.substr(held_size_), last, prescanned);
  } catch (const Error& error) {
    throw LineError(decoder_.count_lines(text.substr(0, held_size_)), error);
  }
  const size_t chunk_size = start_of_footer(text.substr(0, whole_size), last);
  const bool is_footer_sure = last || is_in_footer_;
  const size_t piece_size = is_footer_sure ? whole_size : chunk_size;
  held_size_ = whole_size - piece_size;

  const Piece piece{.chunk = {text.substr(0, chunk_size), next_.is_first, last},
                    .offset = next_.offset,
                    .first_line = next_.line.value_or(0),
                    .footer = text.substr(chunk_size, piece_size - chunk_size)};
  if (next_.line) *next_.line += decoder_.count_lines(text.substr(0, piece_size));
  next_.offset += piece_size;
  if (piece_size > 0) next_.is_first = false;

  if (!fits_headroom) {
    const bool is_all_carried = piece_size == 0 && !last;
    if (is_all_carried) return piece;
    buffer.swap(carry_);  // the piece must live in `buffer`; the text itself does not move
  }
  carry_.clear();
  if (!last) carry_.append(text.substr(piece_size));
  return piece;
}

}  // namespace mrclean
