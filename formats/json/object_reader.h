#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/key_table.h"
#include "core/data/late_keys.h"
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
  // Against keys that are not among the first `known_columns`.
  std::vector<KeyObjection> objections{};
  size_t known_columns = 0;
  std::vector<std::string> plain_keys{};  // columns that are never looked for within a key
};

// Puts the objects of one chunk into a batch.
class ObjectReader {
 public:
  ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch);

  // Writes row batch.size() from a part of the chunk that is UTF-8.
  ObjectParser::Result read(std::string_view text, uint32_t line);
  const ObjectParser& parser() const { return parser_; }

 private:
  // A value that is wanted from within a member. Its texts are views of the layout.
  struct Place {
    std::string_view key;
    std::string_view path;
    Field* column;
    JsonPath plain_path{path};  // for what the scanner has not taken apart
    ObjectScanner::Trail trail{};
  };

  // Where each member goes, for objects with the same keys.
  struct Route {
    std::vector<std::pair<size_t, Field*>> fills;  // by member, so that the last of a key counts
    std::vector<std::pair<size_t, Place*>> places;
    std::vector<Field*> missing;
    std::vector<size_t> others;
  };

  void plan(const Members& members, uint32_t line, Route& route);
  void plan_place(const Members& members, Place& place, Route& route);
  void plan_unmatched(const Members& members, size_t column, Route& route);
  void refuse_late_key(std::string_view key, bool is_wanted, uint32_t line) const;
  void fill(const Members& members, const Route& route);
  void fill_places(const Members& members, const Route& route);
  void fill_others(const Members& members, const Route& route);

  const JsonLayout& layout_;
  Batch& batch_;
  std::vector<Place> places_;  // those of the layout
  // For columns with dots in their names, by the column and the size of the key.
  std::map<std::pair<size_t, size_t>, Place> column_places_;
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
