#pragma once

#include <cstdint>
#include <map>
#include <optional>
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
  bool general_only =
      false;  // leaves out the scanner, so that tests can compare it with the parser
  // These are asked about each key that is not among the first `known_columns` of the columns.
  std::vector<KeyObjection> objections{};
  size_t known_columns = 0;
  std::vector<std::string> plain_keys{};  // columns that are never looked for within a key
  // Refuses an object that gives two values to a key that the job reads. Otherwise the last counts.
  bool refuses_conflicts = false;
};

// Puts the objects of one chunk into a batch.
//
// Keys are matched to columns only when they differ from those of the last object. The outcome is a
// Route, by which each later object is copied without a look at its keys.
class ObjectReader {
 public:
  // The layout, the chunk and the batch must outlive it.
  ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch);

  // Writes row batch.size() from a part of the chunk that is UTF-8, and should be one object.
  ObjectParser::Result read(std::string_view text, uint32_t line);
  const ObjectParser& parser() const { return parser_; }

  // The fast path where an object's end is not known yet. scan() returns the size of the object
  // that begins `text`, or 0 if only read() can tell. Unless it is 0, write_scanned() may write its
  // row.
  size_t scan(std::string_view text) { return layout_.general_only ? 0 : scanner_.scan(text); }
  void write_scanned(uint32_t line);

 private:
  // A value that is wanted from within a member. Its texts are views of the layout.
  struct NestedColumn {
    std::string_view key;
    std::string_view path;
    Field* fields;
    JsonPath plain_path{path};  // for what the scanner has not taken apart
    ObjectScanner::PathCache cache{};
  };

  // Where each member goes, for objects that have the same keys. Members are given by their index.
  struct Route {
    // These are in the order of the members, so that the last of a repeated key counts.
    std::vector<std::pair<size_t, Field*>> whole_members;
    std::vector<std::pair<size_t, NestedColumn*>> nested;
    std::vector<Field*> missing;  // the columns that no member fills
    std::vector<size_t> others;   // the members that no column takes
  };

  std::optional<size_t> column_named(std::string_view key) const;
  bool reads_path(std::string_view top_key, std::string_view path) const;

  void plan(const Members& members, uint32_t line, Route& route);
  void plan_unmatched(const Members& members, size_t column, Route& route);
  static void plan_nested(const Members& members, NestedColumn& column, Route& route);
  void refuse_unknown_key(std::string_view key, uint32_t line) const;
  void hear_objections(std::string_view key, uint32_t line) const;

  void fill(const Members& members, const Route& route);
  void fill_nested(const Members& members, const Route& route);
  void fill_others(const Members& members, const Route& route);

  const JsonLayout& layout_;
  Batch& batch_;
  std::vector<NestedColumn> places_;  // one for each of the layout's places
  // The columns with dots in their names that were found within a key, by the column's index and
  // the size of that key.
  std::map<std::pair<size_t, size_t>, NestedColumn> dotted_columns_;
  KeyTable column_by_name_;
  std::vector<char> is_matched_;  // by column, while a route is planned

  ObjectScanner scanner_;
  Route scanned_route_;

  ObjectParser parser_;
  Members parsed_;
  std::vector<std::string> parsed_keys_;  // those that parsed_route_ was planned for
  Route parsed_route_;
  RepeatedKeyFinder repeated_keys_;

  Bytes others_;
};

}  // namespace mrclean
