#include "core/data/decoder.h"

#include <cstring>

namespace mrclean {

size_t Decoder::whole_records(std::string_view text, bool /*first*/) const {
  if (text.ends_with('\r')) text.remove_suffix(1);  // an LF may follow
  const auto after_last = [&](char byte, size_t from) {
    const void* found = memrchr(text.data() + from, byte, text.size() - from);
    return found == nullptr ? from : static_cast<const char*>(found) - text.data() + size_t{1};
  };
  return after_last('\r', after_last('\n', 0));
}

size_t Decoder::sure_record_start(std::string_view text, bool /*begins_at_record*/) const {
  const size_t size = Decoder::whole_records(text, false);
  return size > 0 ? size : std::string_view::npos;
}

size_t Decoder::start_of_last_record(std::string_view text) const {
  for (const char end : {'\n', '\r'}) {
    if (text.ends_with(end)) text.remove_suffix(1);
  }
  return text.find_last_of("\r\n") + 1;
}

bool Format::has_first_rows(std::string_view text) const {
  return size_of_first_rows(text) != std::string_view::npos;
}

size_t size_of_first_rows(std::string_view text) {
  std::string_view rest = text;
  for (size_t rows = 0;
       rows < first_row_count && (rows < 2 || text.size() - rest.size() < first_rows_size);) {
    if (rest.empty()) return std::string_view::npos;
    if (!is_blank(take_line(rest))) ++rows;
  }
  return rest.empty() && !text.ends_with('\n') ? std::string_view::npos : text.size() - rest.size();
}

}  // namespace mrclean
