#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/key_table.h"
#include "core/value/field_style.h"
#include "formats/json/first_rows.h"
#include "formats/json/object_scanner.h"

namespace mrclean {

// Which keys a job wants of its objects.
struct JsonLayout {
  std::vector<Column> columns;   // `a.b` is also key b within key a; no_slot passes a key over
  Slot other_members = no_slot;  // gets the other members as JSON text, each followed by a comma
  OtherColumns other_keys = OtherColumns::pass;
  FieldStyle style{};
  JsonOptions options{};
  std::vector<InputPlace> places{};
  bool general_only = false;  // for comparing the two paths
};

// Puts the objects of one chunk into a batch.
class ObjectReader {
 public:
  ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch);

  // Writes row batch.size() from a part of the chunk that is UTF-8.
  ObjectParser::Result read(std::string_view text, uint32_t line);
  const ObjectParser& parser() const { return parser_; }

 private:
  // Where each member goes, for objects with the same keys.
  struct Route {
    std::vector<std::pair<size_t, Field*>> fills;  // by member, so that the last of a key counts
    std::vector<size_t> others;
    std::vector<size_t> missing;  // columns
    std::vector<size_t> parents;  // the member for each place, or npos
  };

  void plan(const Members& members, uint32_t line, Route& route);
  void fill(const Members& members, const Route& route);
  void fill_places(const Members& members, const Route& route);
  void fill_others(const Members& members, const Route& route);
  Field find_nested(const Members& members, std::string_view path);

  const JsonLayout& layout_;
  Batch& batch_;
  std::vector<JsonPath> paths_;               // of the places
  std::vector<ObjectScanner::Trail> trails_;  // of those
  KeyTable column_by_name_;
  std::vector<char> is_filled_;  // by column
  ObjectScanner scanner_;
  Route scanned_route_;
  ObjectParser parser_;
  Members parsed_;
  std::vector<std::string> parsed_keys_;
  Route parsed_route_;
  Bytes others_;
};

}  // namespace mrclean
