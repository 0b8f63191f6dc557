#include "core/input/chunk_cutter.h"

#include <algorithm>
#include <ranges>

namespace mrclean {
namespace {

Reason reason_in_footer(std::string_view record, const Decoder& decoder) {
  return is_blank(without_line_end(record)) ? Reason::blank
         : decoder.is_comment(record)       ? Reason::comment
                                            : Reason::footer;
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

size_t ChunkCutter::start_of_footer(std::string_view records) const {
  const size_t size = records.size();
  for (size_t count = 0; count < next_.footer_records && !records.empty();) {
    const size_t start = decoder_.start_of_last_record(records);
    count += reason_in_footer(records.substr(start), decoder_) == Reason::footer;
    records = records.substr(0, start);
  }
  if (size - records.size() > record_limit)
    throw failure("--skip-last would hold back more than {} MiB, which is its limit",
                  record_limit >> 20);
  return records.size();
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
  const size_t size = start_of_footer(text.substr(0, whole));
  held_ = whole - size;
  const Piece piece{{text.substr(0, size), next_.is_first, last},
                    next_.offset,
                    next_.line.value_or(0),
                    text.substr(size, last ? held_ : 0)};
  if (next_.line) *next_.line += decoder_.count_lines(piece.chunk.text);
  next_.offset += size;
  next_.is_first &= size == 0;
  if (!in_place && size == 0 && !last) return piece;
  if (!in_place) buffer.swap(carry_);
  carry_.clear();
  if (!last) carry_.append(text.substr(size));
  return piece;
}

void drop_footer(std::string_view footer, const Decoder& decoder, Batch& batch,
                 const Flush& flush) {
  std::vector<std::string_view> records;
  for (; !footer.empty(); footer.remove_suffix(records.back().size()))
    records.push_back(footer.substr(decoder.start_of_last_record(footer)));
  for (const std::string_view record : records | std::views::reverse) {
    batch.skip(without_line_end(record), batch.tally().lines, reason_in_footer(record, decoder));
    batch.tally().lines += decoder.count_lines(without_line_end(record)) + 1;
    if (batch.room() == 0) flush();
  }
}

}  // namespace mrclean
