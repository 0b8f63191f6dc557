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
      ranges_.push_back({columns[column.slot].start, columns[column.slot].size, column.slot});
    }
  }

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    const auto parse = [&](std::string_view line, uint32_t /*number*/) {
      return cut_line(line, batch);
    };
    return decode_lines(chunk, comment, batch, flush, parse);
  }

 private:
  // The bytes of each line that fill one slot.
  struct SlotRange {
    size_t start;
    size_t size;
    Slot slot;
  };

  Reason cut_line(std::string_view line, Batch& batch) const {
    if (line.size() < least_size_) return Reason::field_count;
    const auto cuts_character = [&](const char* at) {
      return !begins_character(*at) && at != line.end();
    };
    for (const SlotRange& range : ranges_) {
      std::string_view text = line.substr(std::min(range.start, line.size()), range.size);
      if (cuts_character(text.begin()) || cuts_character(text.end())) return Reason::bad_layout;
      // Nearly every field is filled up with spaces, by a count that cannot be predicted. Taking
      // them off without a loop halves the time of a job with --trim.
      if (style_.trim != Trim::nothing) text = trim_padded(text);
      batch.column(range.slot)[batch.size()] = style_(text);
    }
    return Reason::none;
  }

  std::vector<SlotRange> ranges_;
  size_t least_size_ = 0;  // of a line that has all the columns, used or not
  FieldStyle style_;
};

// Bytes count from 1, so 0 means that the text is no byte's number.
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
  const bool is_open = range.size() == 2 && range.back().empty();
  const bool has_name = at != text.npos && at > 0;
  const bool has_range = range.size() <= 2 && first > 0 && (is_open || last >= first);
  if (!has_name || !has_range) {
    throw usage_error(
        "{} is not a fixed-width column; write it as year@16-19, quality@93 or note@94-, "
        "with bytes counted from 1",
        in_quotes(text));
  }
  const size_t size = is_open ? std::string::npos : last - first + 1;
  return {std::string(text.substr(0, at)), first - 1, size};
}

std::unique_ptr<Decoder> make_fixed_width_decoder(const std::vector<FixedColumn>& columns,
                                                  const std::vector<Column>& used,
                                                  FieldStyle style) {
  return std::make_unique<FixedWidthDecoder>(columns, used, style);
}

}  // namespace mrclean
