#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "core/base/lines.h"
#include "core/data/decoder.h"

namespace mrclean {

// Decodes a format of one record a line. `parse(line, number)` is given the lines that are UTF-8
// and neither blank nor a comment. It writes row batch.size() and returns Reason::none, or returns
// why it cannot. If the line holds several records, `parse` may add the first ones itself, and must
// then shorten `line` to the last.
template <typename Parse>
uint32_t decode_lines(const Chunk& chunk, std::string_view comment, Batch& batch,
                      const Flush& flush, Parse parse) {
  const bool all_utf8 = is_utf8(chunk.text);
  return for_each_line(chunk.text, [&](std::string_view line, uint32_t number) {
    Reason reason = Reason::none;
    if (is_blank(line)) {
      reason = Reason::blank;
    } else if (!comment.empty() && line.starts_with(comment)) {
      reason = Reason::comment;
    } else if (!all_utf8 && !is_utf8(line)) {
      reason = Reason::bad_encoding;
    } else {
      reason = parse(line, number);
    }
    if (reason == Reason::none) {
      batch.add_row(line, number);
    } else {
      batch.skip(line, number, reason);
    }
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
