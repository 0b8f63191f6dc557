#include "formats/json/spellings.h"

#include <algorithm>
#include <map>

#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

// Gathers the evidence of all strings in some objects, with a column for each dotted path.
class EvidenceByPath {
 public:
  explicit EvidenceByPath(const Nulls& nulls) : nulls_(nulls) {}

  void add_object(std::string_view text) {
    arena_.clear();
    if (!is_utf8(text) || parser_.parse(text, arena_, members_) != ObjectParser::Result::ok) return;
    for (const Member& member : members_) {
      path_ = member.key;
      add_value(member.value);
    }
  }

  std::map<std::string, ColumnEvidence> take() { return std::move(columns_); }

 private:
  // These bound the work where objects are keyed by data, or arrays are long.
  static constexpr size_t most_paths = 10'000;
  static constexpr size_t most_elements = 4;

  // JSON's own numbers have a point whatever its strings have, so they tell nothing.
  void add_value(const Field& value) {
    if (value.is_string() && (columns_.size() < most_paths || columns_.contains(path_))) {
      columns_[path_].add(value.text(), nulls_);
    }
    if (!is_json_container(value)) return;
    const bool is_array = value.text().starts_with('[');
    const size_t parent_size = path_.size();
    size_t index = 0;
    for_each_json_item(value.text(), [&](std::string_view key, std::string_view item) {
      path_.resize(parent_size);
      path_ += '.';
      if (is_array) {
        path_ += std::to_string(index);
        ++index;
      } else {
        path_ += unescape_json(key, arena_);
      }
      add_value(json_field(item, arena_));
      return index < most_elements;
    });
  }

  const Nulls& nulls_;
  ObjectParser parser_{true};
  Arena arena_;
  Members members_;
  std::string path_;  // of the value that is being added
  std::map<std::string, ColumnEvidence> columns_;
};

}  // namespace

JsonSpellings find_json_spellings(const JsonFirstRows& rows, const Dialect& dialect,
                                  UsualSpelling likely) {
  EvidenceByPath evidence(dialect.nulls);
  for (const std::string_view record : rows.records()) evidence.add_object(record);
  JsonSpellings found;
  std::vector<ColumnEvidence> columns;
  for (auto& [path, column] : evidence.take()) {
    found.paths.push_back(path);
    columns.push_back(std::move(column));
  }
  found.spellings = settle_spellings(columns, dialect, CommaGuess::own_column, likely);
  return found;
}

std::vector<OwnKind> own_kinds(const JsonSpellings& found, const JsonLayout& layout) {
  // A key that the first rows lack is like a column that is empty there.
  const bool follows_others =
      found.spellings.usual.is_day_first && layout.style.kind == FieldKind::text;
  const FieldKind kind_if_unseen = follows_others ? FieldKind::day_first_text : layout.style.kind;
  std::vector<OwnKind> kinds;
  const auto add = [&](const std::string& path, Slot slot) {
    const auto seen = std::ranges::lower_bound(found.paths, path);
    const bool is_seen = seen != found.paths.end() && *seen == path;
    const FieldKind kind =
        is_seen ? found.spellings.columns[seen - found.paths.begin()].kind : kind_if_unseen;
    if (slot != no_slot && kind != layout.style.kind) kinds.push_back({slot, kind});
  };
  for (const Column& column : layout.columns) add(column.name, column.slot);
  for (const InputPlace& place : layout.places) add(place.key + '.' + place.path, place.slot);
  return kinds;
}

}  // namespace mrclean
