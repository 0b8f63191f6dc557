#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/object_parser.h"
#include "formats/json/repeated_keys.h"

namespace mrclean {

// The fast path of ObjectParser, for the usual objects.
//
// One object nearly always has the keys of the last, spelled in the same way. So the scanner
// remembers the text before each value, its "lead", and checks that with one comparison:
//
//   {"id":17,"user":{"name":"Ann"}}      has the leads   {"id":   and   ,"user":
//
// It does the same within each value. Where a lead does not match, it learns the leads anew from
// there on. It leaves to the parser whatever is rare: broken JSON, very long numbers, deep nesting,
// NaN, and objects that repeat a key.
//
// The leads and the members are views of what was scanned, so one scanner serves one chunk.
class ObjectScanner {
 public:
  // Where find() last found one path. It holds until some object has other keys.
  struct PathCache {
    uint64_t version = 0;
    std::vector<const Member*> parents;
    const Member* found = nullptr;
  };

  explicit ObjectScanner(std::string_view chunk);

  // Scans the object that begins `text`, which is a part of the chunk, and returns its size. 0
  // means only that the parser must decide.
  size_t scan(std::string_view text);

  // The rest is valid only after a scan that succeeded.
  const Members& members() const { return top_.members; }
  // What JsonPath would find within members()[member]. Null if an array is on the way.
  const Member* find(size_t member, std::string_view path, PathCache& cache) const;
  // Whether the keys of members() may have changed since this was last asked.
  bool take_keys_changed() { return std::exchange(top_.keys_changed, false); }

 private:
  // The last object that was seen in one place. No two of its members have one key.
  struct Shape {
    std::vector<std::string_view> leads;  // one for each member
    Members members;
    std::vector<Shape> inner;  // for each member's value, and perhaps some more from earlier
    bool keys_changed = true;
    bool has_raw_leads = false;  // some lead has had white space or an escape
  };

  // Each of these takes its part off the front of `rest`, or returns false. It sets is_raw_ if that
  // part is not spelled as it would be in a field.
  bool take_object(std::string_view& rest, Shape& shape);
  bool take_value(std::string_view& rest, Member& member, Shape& inner);
  bool take_container(std::string_view& rest, Member& member, Shape& inner);
  bool take_array(std::string_view& rest, Shape& inner);
  bool take_string(std::string_view& rest, Member& member);
  bool take_escaped_string(std::string_view& rest, const char* start, Member& member);
  // Takes the rest of an object that is like the last one only in its first `known_count` members.
  bool take_other_members(std::string_view& rest, Shape& shape, size_t known_count);
  void skip_spaces(std::string_view& rest);

  // Returns false unless `rest` begins with a lead, which then becomes that of member `index`.
  bool learn_lead(std::string_view rest, Shape& shape, size_t index);
  void keep_first_members(Shape& shape, size_t count);
  // The number of bytes before the next quote, backslash or control character.
  size_t plain_size(const char* from) const;

  const char* chunk_;
  // A bit for each quote, backslash and control character in the chunk. Two words of ones follow,
  // so that a search always ends.
  std::vector<uint64_t> string_stops_;
  Shape top_;
  Arena unescaped_keys_;
  RepeatedKeyFinder repeated_keys_;
  size_t shape_count_ = 0;
  uint64_t version_ = 1;  // grows whenever a shape changes
  size_t depth_ = 0;
  bool is_raw_ = false;
};

}  // namespace mrclean
