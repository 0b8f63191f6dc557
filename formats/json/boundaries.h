#pragma once

#include <cstdint>
#include <string_view>

// Finds the records of JSON that is not one object a line, by its brackets and strings alone.
// Nothing here checks the syntax. All text is padded.
namespace mrclean {

// Tells which bytes lie within strings, 64 at a time. In each mask, bit i stands for byte i.
class JsonStringTracker {
 public:
  // Takes the quotes and backslashes of the next 64 bytes. The result has the bits from each
  // opening quote up to the byte before its closing one.
  uint64_t strings_in(uint64_t quotes, uint64_t backslashes);
  bool is_in_string() const { return open_string_ != 0; }

 private:
  uint64_t open_string_ = 0;  // all ones if the last bytes ended within a string
  bool is_escaped_ = false;   // they ended with a backslash that escapes the next byte
};

// Walks the brackets and commas that are outside strings. Depth 0 is where the text begins.
class JsonWalker {
 public:
  explicit JsonWalker(std::string_view text) : text_(text) {}

  // The offset of the next comma or closing bracket at depth 0, or npos.
  size_t next_element_end() { return next(Stop::after_element); }
  // The offset just after the next bracket that comes back to depth 0 or goes below it, or npos.
  size_t next_value_end() {
    const size_t at = next(Stop::after_value);
    return at == std::string_view::npos ? at : at + 1;
  }

  // These two tell how the text ends, once the walk has returned npos.
  size_t depth() const { return depth_; }
  bool is_in_string() const { return strings_.is_in_string(); }

 private:
  enum class Stop : uint8_t { after_element, after_value };

  size_t next(Stop stop);
  void scan_next_bytes();

  std::string_view text_;
  size_t scanned_ = 0;     // the masks below are of the 64 bytes before this offset
  uint64_t brackets_ = 0;  // a bit is cleared once the walk has passed it
  uint64_t commas_ = 0;
  JsonStringTracker strings_;
  size_t depth_ = 0;
};

inline bool is_json_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

// Without the white space at its start.
inline std::string_view after_json_spaces(std::string_view text) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  return text;
}

// Without the white space at both ends.
std::string_view without_json_spaces(std::string_view text);

struct ArrayStart {
  size_t offset = std::string_view::npos;  // just after its [, or npos if none was found
  size_t depth = 0;                        // the number of objects that hold it
  bool needs_more = false;                 // the text ended before it could tell
};

// The array at a dotted path of keys or, with no path, the one that the text begins with.
ArrayStart find_array(std::string_view text, std::string_view path);

// Whether an input is one array, and not JSON lines of which the first begins with a bracket.
bool is_one_array(std::string_view head);

}  // namespace mrclean
