#include "core/data/decoder.h"

#include "core/base/lines.h"

namespace mrclean {

size_t Decoder::whole_records(std::string_view text, bool /*first*/) const {
  return size_of_ended_lines(text);
}

size_t Decoder::sure_record_start(std::string_view text, bool /*begins_at_record*/) const {
  const size_t size = Decoder::whole_records(text, false);
  return size > 0 ? size : std::string_view::npos;
}

size_t Decoder::start_of_last_record(std::string_view text) const {
  return without_line_end(text).find_last_of("\r\n") + 1;
}

bool Format::has_first_rows(std::string_view text) const {
  return size_of_first_rows(text) != std::string_view::npos;
}

size_t size_of_first_rows(std::string_view text) {
  constexpr size_t most_blank_lines = 200'000;
  std::string_view rest = text;
  size_t rows = 0;
  size_t blank_lines = 0;
  const auto has_enough = [&] {
    // However long the lines are, a header and one row are needed.
    const bool are_long = rows >= 2 && text.size() - rest.size() >= first_rows_size;
    const bool are_sparse = rows >= 1 && blank_lines >= most_blank_lines;
    return rows == first_row_count || are_long || are_sparse;
  };
  while (!has_enough()) {
    if (rest.empty()) return std::string_view::npos;
    if (is_blank(take_line(rest))) {
      ++blank_lines;
    } else {
      ++rows;
    }
  }
  // The last line may be cut short, or an LF may yet follow its CR.
  return rest.empty() && !text.ends_with('\n') ? std::string_view::npos : text.size() - rest.size();
}

}  // namespace mrclean
