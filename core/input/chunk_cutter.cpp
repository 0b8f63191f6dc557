#include "core/input/chunk_cutter.h"

#include <algorithm>

namespace mrclean {

Error record_too_long() {
  return failure(
      "a record is longer than the limit of {} MiB; is this text with line ends? "
      "(UTF-16 needs --encoding, and one large JSON object needs --records)",
      record_limit >> 20);
}

void ChunkCutter::watch_open_quote(std::string_view lines) {
  if (!has_open_quote_) return;
  const std::optional<bool> closes = decoder_.closes_quote(lines);
  has_open_quote_ = !closes.has_value();
  if (!closes.value_or(false)) return;
  throw failure(
      "a quoted field is longer than the limit of {} MiB for a record. Give --no-quotes if quotes "
      "are plain text here.",
      record_limit >> 20);
}

// Only the first record of the text can be long: the others came since the last try.
size_t ChunkCutter::whole_records(std::string_view text, bool last) {
  // To search a long record anew for each block would take time by its square.
  if (!last && tried_ > (size_t{1} << 20) &&
      text.size() < std::min(tried_ + tried_ / 8, record_limit))
    return 0;
  const bool is_first = next_.is_first && held_ == 0;
  const size_t size = last ? text.size() : decoder_.whole_records(text, is_first);
  tried_ = size == 0 ? text.size() : 0;
  const size_t with_line_end =
      record_limit + (text.size() > record_limit && text[record_limit] == '\r' ? 2 : 1);
  const std::string_view longest = text.substr(0, with_line_end);
  if (text.size() < with_line_end || (last && text.substr(record_limit) == "\r") ||
      decoder_.whole_records(longest, is_first) > 0) {
    watch_open_quote(text.substr(0, size));
    return size;
  }
  const size_t inside = decoder_.lines_if_quote_is_open(longest);
  if (inside == 0) throw record_too_long();
  const size_t lines = last ? size : decoder_.lines_if_quote_is_open(text);
  has_open_quote_ = true;
  watch_open_quote(text.substr(inside, lines - inside));
  return has_open_quote_ ? lines : size;
}

Error ChunkCutter::footer_too_long() const {
  if (next_.footer_records > 0)
    return failure("--skip-last would hold back more than {} MiB, which is its limit",
                   record_limit >> 20);
  return failure(
      "more than {} MiB of rows that are only separators stand between two others, which is the "
      "limit",
      record_limit >> 20);
}

size_t ChunkCutter::start_of_footer(std::string_view records, bool last) {
  constexpr size_t quick_to_search = size_t{64} << 10;
  if (!next_.has_footer) return records.size();
  if (is_in_footer_) {
    if (find_footer(records, 1, decoder_).records_end > 0) throw LineError(0, footer_too_long());
    return 0;
  }
  // To search a long footer anew for each block would take time by its square.
  if (!last && searched_ > quick_to_search && records.size() < searched_ + searched_ / 4) return 0;
  const auto [start, records_end] = find_footer(records, next_.footer_records, decoder_);
  if (records_end - start > record_limit) throw footer_too_long();
  searched_ = records.size() - start;
  is_in_footer_ = records.size() - records_end > record_limit;
  return start;
}

ChunkCutter::Piece ChunkCutter::cut(Bytes& buffer, bool last) {
  const bool in_place = carry_.size() <= headroom;
  std::string_view text;
  if (in_place) {
    text = buffer.view().substr(headroom - carry_.size());
    carry_.view().copy(buffer.data() + headroom - carry_.size(), carry_.size());
  } else {
    carry_.append(buffer.view().substr(headroom));
    text = carry_.view();
  }
  size_t whole = held_;
  try {
    whole += whole_records(text.substr(held_), last);
  } catch (const Error& error) {
    throw LineError(decoder_.count_lines(text.substr(0, held_)), error);
  }
  const size_t size = start_of_footer(text.substr(0, whole), last);
  const size_t done = last || is_in_footer_ ? whole : size;
  held_ = whole - done;
  const Piece piece{{text.substr(0, size), next_.is_first, last},
                    next_.offset,
                    next_.line.value_or(0),
                    text.substr(size, done - size)};
  if (next_.line) *next_.line += decoder_.count_lines(text.substr(0, done));
  next_.offset += done;
  next_.is_first &= done == 0;
  if (!in_place && done == 0 && !last) return piece;
  if (!in_place) buffer.swap(carry_);
  carry_.clear();
  if (!last) carry_.append(text.substr(done));
  return piece;
}

}  // namespace mrclean
