#pragma once

#include <cstdint>
#include <string_view>

namespace mrclean {

// Finds the records of JSON that is not one object a line, by brackets and strings alone. All text
// is padded.

// Walks the brackets and commas outside strings.
class JsonWalker {
 public:
  explicit JsonWalker(std::string_view text) : text_(text) {}

  // The offset of the next comma or closing bracket at depth 0, or npos.
  size_t next_element_end() { return next(false); }
  // The offset just after the next bracket that comes back to depth 0 or goes below it, or npos.
  size_t next_value_end() {
    const size_t at = next(true);
    return at == std::string_view::npos ? at : at + 1;
  }

 private:
  size_t next(bool wants_values);
  void scan_block();

  std::string_view text_;
  size_t next_block_ = 0;
  uint64_t brackets_ = 0;  // those of the present block that are yet to come
  uint64_t commas_ = 0;
  uint64_t in_string_ = 0;   // all ones if the block ended within one
  bool is_escaped_ = false;  // the first byte of the next block
  size_t depth_ = 0;
};

std::string_view without_json_spaces(std::string_view text);

struct ArrayStart {
  size_t offset = std::string_view::npos;  // just after its [
  size_t depth = 0;                        // of the objects that hold it
  bool needs_more = false;                 // text, to tell whether there is one
};

// The array at a dotted path of keys or, with no path, the one that the text begins with.
ArrayStart find_array(std::string_view text, std::string_view path);

// Whether an input is one array, and not JSON lines of which the first begins with a bracket.
bool is_one_array(std::string_view head);

}  // namespace mrclean
