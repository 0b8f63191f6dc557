#include "formats/fixed_width.h"

#include <algorithm>
#include <charconv>

#include "core/base/error.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

class FixedWidthDecoder final : public Decoder {
 public:
  FixedWidthDecoder(const std::vector<FixedColumn>& columns, const std::vector<Column>& used,
                    FieldStyle style)
      : style_(style) {
    for (const FixedColumn& column : columns) {
      if (column.size == std::string::npos) continue;
      least_size_ = std::max(least_size_, column.start + column.size);
    }
    for (const Column& column : used) {
      picks_.push_back({columns[column.slot].start, columns[column.slot].size, column.slot});
    }
  }

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    return decode_lines(
        chunk, comment, batch, flush, [&](std::string_view line, uint32_t /*number*/) {
          if (line.size() < least_size_) return Reason::field_count;
          const auto cuts_character = [&](const char* at) {
            return !begins_character(*at) && at != line.end();
          };
          for (const Pick& pick : picks_) {
            const std::string_view text = line.substr(std::min(pick.start, line.size()), pick.size);
            if (cuts_character(text.begin()) || cuts_character(text.end()))
              return Reason::bad_layout;
            batch.column(pick.slot)[batch.size()] = style_(text);
          }
          return Reason::none;
        });
  }

 private:
  struct Pick {
    size_t start;
    size_t size;
    Slot slot;
  };

  std::vector<Pick> picks_;
  size_t least_size_ = 0;
  FieldStyle style_;
};

// 0 unless the text is a byte's number.
size_t byte_number(std::string_view text) {
  uint32_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

FixedColumn parse_fixed_column(std::string_view text) {
  const size_t at = text.rfind('@');
  const std::vector<std::string> range = split(text.substr(at + 1), '-');
  const size_t first = byte_number(range.front());
  const size_t last = byte_number(range.back());
  const bool open = range.size() == 2 && range.back().empty();
  if (at == std::string_view::npos || at == 0 || range.size() > 2 || first == 0 ||
      (last < first && !open)) {
    throw usage_error(
        "{} is not a fixed-width column; write it as year@16-19, quality@93 or note@94-, "
        "with bytes counted from 1",
        in_quotes(text));
  }
  return {std::string(text.substr(0, at)), first - 1, open ? std::string::npos : last - first + 1};
}

std::unique_ptr<Decoder> make_fixed_width_decoder(const std::vector<FixedColumn>& columns,
                                                  const std::vector<Column>& used,
                                                  FieldStyle style) {
  return std::make_unique<FixedWidthDecoder>(columns, used, style);
}

}  // namespace mrclean
