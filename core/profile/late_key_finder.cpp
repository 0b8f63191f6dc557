#include "core/profile/late_key_finder.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/json/json_text.h"

namespace mrclean {
namespace {

// The search for the late keys of one row.
class RowSearch {
 public:
  RowSearch(const LateKeyFinder& finder, const RowPlace& place, Arena& arena, LateKeys& found)
      : finder_(finder), place_(place), arena_(arena), found_(found) {}

  // `members` has a comma after each member, and no braces.
  void search_top_level(std::string_view members) {
    members.remove_suffix(1);
    note_row(members);
    const std::string_view object = arena_.copy('{' + std::string(members) + '}');
    for_each_json_item(object, [&](std::string_view key, std::string_view /*value*/) {
      found_.top_level.note(unescaped(key), 1, place_, "");
      return true;
    });
  }

  void search_column(const LateKeyFinder::Parent& parent, std::string_view container) {
    search(container, parent.keys, {nullptr, parent.name});
  }

 private:
  // A path as a list from its last key back, whose text is made only for a late key.
  struct Path {
    const Path* parent;
    std::string_view key;

    std::string text() const {
      return parent == nullptr ? std::string(key) : parent->text() + '.' + std::string(key);
    }
  };

  std::string_view unescaped(std::string_view key) {
    return key.find('\\') == key.npos ? key : unescape_json(key, arena_);
  }

  void note_row(std::string_view sample) {
    if (!is_row_noted_) found_.rows.note(1, place_, sample);
    is_row_noted_ = true;
  }

  void search(std::string_view container, const KeyTree& known, const Path& path) {
    if (known.children.size() > most_keys_of_record) return;
    const bool is_array = container.front() == '[';
    for_each_json_item(container, [&](std::string_view escaped_key, std::string_view value) {
      const std::string_view key = unescaped(escaped_key);
      const auto child = std::ranges::find(known.children, key, &KeyTree::key);
      const bool is_known = child != known.children.end();
      const bool is_container = value.front() == '{' || value.front() == '[';
      const Path inner{&path, is_array ? "0" : key};
      if (!is_known && !is_array) {
        note_nested(inner, value);
      } else if (is_container) {
        search(value, is_known ? *child : KeyTree(), inner);
      }
      return !is_array;
    });
  }

  void note_nested(const Path& path, std::string_view value) {
    const std::string name = path.text();
    if (finder_.column_names.contains(name)) return;
    note_row(fmt::format(R"("{}":{})", name, value));
    found_.nested.note(name, 1, place_, "");
  }

  const LateKeyFinder& finder_;
  const RowPlace& place_;
  Arena& arena_;
  LateKeys& found_;
  bool is_row_noted_ = false;
};

}  // namespace

void LateKeyFinder::find(Batch& batch, const RowPlace* places, LateKeys& found) const {
  if (unknown_members == no_slot && parents.empty()) return;
  for (const Row row : batch.rows()) {
    RowSearch search(*this, places[row], batch.arena(), found);
    if (unknown_members != no_slot && batch.column(unknown_members)[row].size > 0)
      search.search_top_level(batch.column(unknown_members)[row].text());
    for (const Parent& parent : parents) {
      const Field& field = batch.text(parent.slot)[row];
      if (is_json_container(field)) search.search_column(parent, field.text());
    }
  }
}

}  // namespace mrclean
