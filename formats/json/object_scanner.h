#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/object_parser.h"

namespace mrclean {

// The fast path of ObjectParser. It remembers the text between the values of the last object, which
// the next one nearly always repeats, and so on within each value. That text and the members are
// views of what it scanned, so one scanner serves one chunk.
class ObjectScanner {
 public:
  // Where find() last found one path. It holds until some object has other keys.
  struct Trail {
    uint64_t version = 0;
    std::vector<const Member*> parents;
    const Member* found = nullptr;
  };

  explicit ObjectScanner(std::string_view chunk);

  // Of a part of the chunk. False means only that the parser must decide.
  bool scan(std::string_view text);

  const Members& members() const { return top_.members; }
  // What JsonPath finds within one of those. Null if an array is on the way.
  const Member* find(size_t member, std::string_view path, Trail& trail) const;
  // Whether the keys may differ from those at the last call of this.
  bool take_keys_changed() { return std::exchange(top_.keys_changed, false); }

 private:
  // The last object in some place.
  struct Shape {
    std::vector<std::string_view> leads;  // from the end of the previous value to this one's start
    Members members;
    std::vector<Shape> inner;  // of each member
    bool keys_changed = true;
    bool has_raw_leads = false;  // ever
  };

  // Each takes its part off `rest`, and sets is_raw_ if that is not spelled as a field would be.
  bool take_object(std::string_view& rest, Shape& shape);
  // From where the text is no longer like the last object's, after `count` members.
  bool take_other_members(std::string_view& rest, Shape& shape, size_t count);
  bool learn_lead(std::string_view rest, Shape& shape, size_t index);
  bool take_value(std::string_view& rest, Member& member, Shape& inner);
  bool take_container(std::string_view& rest, Member& member, Shape& inner);
  bool take_array(std::string_view& rest, Shape& inner);
  bool take_string(std::string_view& rest, Member& member);
  bool take_escaped_string(std::string_view& rest, const char* start, Member& member);
  void skip_spaces(std::string_view& rest);
  // The number of bytes before the next quote, backslash or control.
  size_t plain_size(const char* from) const;

  const char* chunk_;
  // A bit for each of those in the chunk, and then two full words.
  std::vector<uint64_t> string_stops_;
  Shape top_;
  Arena keys_;  // that had escapes
  size_t shape_count_ = 0;
  uint64_t version_ = 1;  // of the shapes
  size_t depth_ = 0;
  bool is_raw_ = false;
};

}  // namespace mrclean
