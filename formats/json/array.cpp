#include "formats/json/array.h"

#include "core/data/decoder.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n";

// `at` is an opening quote. Returns the closing one, or at least the size of the text.
size_t end_of_string(std::string_view text, size_t at) {
  for (++at; at < text.size(); at += 2) {
    at += find_first(text.substr(at), [](Lanes bytes) { return (bytes == '"') | (bytes == '\\'); });
    if (at >= text.size() || text[at] == '"') break;
  }
  return at;
}

}  // namespace

size_t array_start(std::string_view text) {
  const size_t first = text.find_first_not_of(spaces);
  return first != npos && text[first] == '[' ? first + 1 : npos;
}

size_t element_end(std::string_view text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '"': at = end_of_string(text, at); break;
      case '{':
      case '[': ++depth; break;
      case '}':
      case ']':
        if (depth-- == 0) return at;
        break;
      case ',':
        if (depth == 0) return at;
        break;
      default: break;
    }
  }
  return npos;
}

size_t size_of_elements(std::string_view text, size_t& most) {
  size_t size = 0;
  for (; most > 0; --most) {
    const size_t end = element_end(text.substr(size));
    if (end == npos || text[size + end] != ',') break;
    size += end + 1;
  }
  return size;
}

bool is_one_array(std::string_view head) {
  const size_t start = array_start(head);
  if (start == npos) return false;
  std::string_view rest = head.substr(start);
  const std::string_view first_line = trim(take_line(rest));
  size_t missing = first_row_count;
  const size_t size = size_of_elements(first_line, missing);
  const size_t end = missing == 0 ? npos : element_end(first_line.substr(size));
  if (end == npos) return true;  // the bracket does not close on its line, or only much later
  const size_t next = rest.find_first_not_of(spaces);
  return next == npos || rest[next] != '{';
}

}  // namespace mrclean
