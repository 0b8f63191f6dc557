#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/object_parser.h"

namespace mrclean {

// The fast path of ObjectParser, for flat objects without escapes. It remembers the text between
// the values of the last object, which the next one nearly always repeats. That text and the
// members are views of what it scanned, so one scanner serves one chunk.
class FlatScanner {
 public:
  explicit FlatScanner(std::string_view chunk);

  // Of a part of the chunk. False means only that it is not of this kind.
  bool scan(std::string_view text);

  const Members& members() const { return members_; }
  // Whether the keys may differ from those at the last call of this.
  bool take_keys_changed() { return std::exchange(keys_changed_, false); }

 private:
  // From where the text is no longer like the last object's, after `count` members.
  bool scan_rest(std::string_view text, size_t count);
  bool learn_lead(std::string_view rest, size_t index);
  bool take_value(std::string_view& rest, Field& value) const;
  bool take_string(std::string_view& rest, std::string_view& inside) const;

  const char* chunk_;
  // A bit for each quote, backslash and control byte of the chunk, and then two full words.
  std::vector<uint64_t> string_stops_;
  std::vector<std::string_view> leads_;  // from the end of the previous value to this one's start
  Members members_;
  bool keys_changed_ = true;
};

}  // namespace mrclean
