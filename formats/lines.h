#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/base/vector/kernels.h"
#include "core/data/decoder.h"

namespace mrclean {

// Calls `visit(line, number)` for each line of padded text, and returns how many there were.
template <typename Visit>
uint32_t for_each_line(std::string_view text, Visit visit) {
  constexpr size_t window_size = 8192;
  std::array<uint64_t, window_size / mask_bytes> masks;
  std::array<uint32_t, window_size + mask_bytes> ends;
  const Kernels& scan = kernels();
  const char* start = text.data();
  uint32_t number = 0;
  for (size_t at = 0; at < text.size(); at += window_size) {
    const std::string_view window = text.substr(at, window_size);
    scan.match(window, '\n', '\r', masks.data());
    const size_t count = scan.offsets({masks.data(), mask_count(window.size())}, ends.data());
    for (size_t i = 0; i < count; ++i) {
      const char* end = window.data() + ends[i];
      if (end < start) continue;  // the LF of a CRLF
      visit(std::string_view(start, end), number++);
      start = end + 1;
      if (*end == '\r' && start != text.end() && *start == '\n') ++start;
    }
  }
  if (start != text.end()) visit(std::string_view(start, text.end()), number++);
  return number;
}

// Decodes a format of one record a line. `parse(line, number)` is given the lines that are UTF-8
// and neither blank nor a comment. It writes row batch.size(), or returns why it cannot. If it
// adds rows of its own for the start of the line, it takes that off.
template <typename Parse>
uint32_t decode_lines(const Chunk& chunk, std::string_view comment, Batch& batch,
                      const Flush& flush, Parse parse) {
  const bool all_utf8 = is_utf8(chunk.text);
  return for_each_line(chunk.text, [&](std::string_view line, uint32_t number) {
    const Reason reason = is_blank(line)                                  ? Reason::blank
                          : !comment.empty() && line.starts_with(comment) ? Reason::comment
                          : all_utf8 || is_utf8(line)                     ? parse(line, number)
                                                                          : Reason::bad_encoding;
    if (reason != Reason::none) return batch.skip(line, number, reason);
    batch.add_row(line, number);
    if (batch.room() == 0) flush();
  });
}

// Makes each line a row of one field. Any bytes will do.
class RawLinesFormat final : public Format {
 public:
  explicit RawLinesFormat(Slot line) : line_(line) {}
  bool has_first_rows(std::string_view /*text*/) const override { return true; }
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  Slot line_;
};

}  // namespace mrclean
