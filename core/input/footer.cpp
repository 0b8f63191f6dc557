#include "core/input/footer.h"

#include <algorithm>
#include <vector>

namespace mrclean {
namespace {

bool is_empty_row(std::string_view record, const Decoder& decoder) {
  return decoder.size_without_empty_rows(record) == 0;
}

Reason reason_in_footer(std::string_view record, const Decoder& decoder) {
  if (is_blank(without_line_end(record)) || is_empty_row(record, decoder)) return Reason::blank;
  return decoder.is_comment(record) ? Reason::comment : Reason::footer;
}

// A decoder finds records from the end backwards, and they must be listed to go forwards. Taking
// only a few at a time keeps that list short.
std::string_view first_records(std::string_view text, const Decoder& decoder) {
  constexpr size_t usual_size = size_t{16} << 10;
  for (size_t size = usual_size; size < text.size(); size *= 2) {
    const size_t whole = decoder.whole_records(text.substr(0, size), false);
    if (whole > 0) return text.substr(0, whole);
  }
  return text;
}

std::vector<std::string_view> split_records(std::string_view text, const Decoder& decoder) {
  std::vector<std::string_view> records;
  while (!text.empty()) {
    const size_t start = decoder.start_of_last_record(text);
    records.push_back(text.substr(start));
    text = text.substr(0, start);
  }
  std::ranges::reverse(records);
  return records;
}

}  // namespace

FooterStart find_footer(std::string_view text, size_t record_count, const Decoder& decoder) {
  size_t records_end = 0;
  for (size_t count = 0; count < record_count && !text.empty();) {
    const size_t start = decoder.start_of_last_record(text);
    const std::string_view record = text.substr(start);
    // Bare separators above another record are a row, as they would be without --skip-last.
    if (reason_in_footer(record, decoder) == Reason::footer ||
        (count > 0 && is_empty_row(record, decoder))) {
      if (count == 0) records_end = text.size();
      ++count;
    }
    text = text.substr(0, start);
  }
  const size_t offset = decoder.size_without_empty_rows(text);
  return {offset, std::max(offset, records_end)};
}

void drop_footer(std::string_view footer, const Decoder& decoder, Batch& batch,
                 const Flush& flush) {
  uint64_t empty_rows = 0;  // they count among the table's last records only if a footer follows
  while (!footer.empty()) {
    const std::string_view some = first_records(footer, decoder);
    footer.remove_prefix(some.size());
    for (const std::string_view record : split_records(some, decoder)) {
      const Reason reason = reason_in_footer(record, decoder);
      Tally& tally = batch.tally();
      if (is_empty_row(record, decoder)) ++empty_rows;
      if (reason == Reason::footer) {
        tally.last_row.count += empty_rows + 1;
        empty_rows = 0;
      }
      batch.skip(without_line_end(record), tally.lines, reason);
      tally.lines += decoder.count_lines(without_line_end(record)) + 1;
      if (batch.room() == 0) flush();
    }
  }
}

}  // namespace mrclean
