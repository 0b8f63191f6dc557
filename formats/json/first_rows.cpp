#include "formats/json/first_rows.h"

#include "core/base/error.h"
#include "formats/json/boundaries.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

// The dotted path of the first array of objects in the tree, or an empty string.
std::string path_of_objects(const KeyTree& keys) {
  for (const KeyTree& child : keys.children) {
    if (child.key.empty() || child.children.empty()) continue;
    // In a KeyTree, the elements of an array are one child that has no key.
    const KeyTree& inner = child.children.front();
    if (inner.key.empty() && !inner.children.empty()) return child.key;
    const std::string below = path_of_objects(child);
    if (!below.empty()) return child.key + '.' + below;
  }
  return {};
}

}  // namespace

JsonFirstRows::JsonFirstRows(std::string_view head, const JsonOptions& options)
    : is_lenient_(options.is_lenient) {
  if (!options.records.empty() || is_one_array(head)) {
    const ArrayStart start = find_array(head, options.records);
    shape_ = Shape::array;
    are_complete_ = start.offset == npos && !start.needs_more;
    if (start.offset != npos) take_elements(head.substr(start.offset));
  } else if (is_lenient_ && take_sequence(head)) {
    shape_ = Shape::sequence;
  } else {
    take_lines(head);
  }
}

void JsonFirstRows::take_elements(std::string_view text) {
  JsonWalker walker(text);
  size_t start = 0;
  while (!are_complete_) {
    const size_t end = walker.next_element_end();
    if (end == npos) return;
    records_.push_back(text.substr(start, end - start));
    if (text[end] != ',') return;
    are_complete_ = has_enough(end);
    start = end + 1;
  }
}

// Returns whether the objects are not one to a line: either one spans lines, or most share theirs.
bool JsonFirstRows::take_sequence(std::string_view head) {
  const std::string_view text = without_json_spaces(head);
  if (!text.starts_with('{')) return false;
  bool spans_lines = text.starts_with("{\n") || text.starts_with("{\r");
  size_t line_count = 1;  // on which objects begin
  ObjectParser parser(true);
  Arena arena;
  Members members;
  JsonWalker walker(head);
  size_t start = 0;
  while (!are_complete_) {
    const size_t end = walker.next_value_end();
    if (end == npos) break;
    const std::string_view object = without_json_spaces(head.substr(start, end - start));
    if (!spans_lines && object.find('\n') != npos) {
      // A broken line also seems to go on in the next, but makes no sound object with it.
      if (parser.parse(object, arena, members) != ObjectParser::Result::ok) break;
      spans_lines = true;
    }
    const std::string_view space_before(&head[start], object.data());
    if (space_before.find_first_of("\r\n") != npos) ++line_count;
    records_.push_back(object);
    are_complete_ = has_enough(end);
    start = end;
  }
  return spans_lines || 2 * line_count <= records_.size();
}

void JsonFirstRows::take_lines(std::string_view head) {
  const size_t size = size_of_first_rows(head);
  are_complete_ = size != npos;
  records_.clear();
  for (std::string_view rest = head.substr(0, size); !rest.empty();) {
    if (const std::string_view line = take_line(rest); !is_blank(line)) records_.push_back(line);
  }
}

InputColumns JsonFirstRows::columns() const {
  InputColumns columns;
  columns.is_json = true;
  ObjectParser parser(is_lenient_);
  Arena arena;
  Members members;
  for (const std::string_view record : records_) {
    if (!is_utf8(record) || parser.parse(record, arena, members) != ObjectParser::Result::ok) {
      continue;
    }
    for (const Member& member : members) {
      const auto [keys, is_new] = columns.keys.try_emplace(std::string(member.key));
      if (is_new) columns.names.emplace_back(member.key);
      keys->second.learn(member.value);
      if (columns.names.size() > most_columns) {
        throw failure("the first objects have more than {} keys, which is the limit", most_columns);
      }
    }
  }
  for (const auto& [name, keys] : columns.keys) {
    if (keys.holds_times()) columns.holding_times.insert(name);
  }
  std::erase_if(columns.keys, [](const auto& entry) { return entry.second.children.empty(); });
  return columns;
}

std::string JsonFirstRows::path_of_records() const {
  if (records_.size() != 1 || shape_ == Shape::array) return {};
  KeyTree all;
  for (auto& [key, within] : columns().keys) {
    all.children.push_back({key, std::move(within.children)});
  }
  return path_of_objects(all);
}

bool JsonFirstRows::recognises(std::string_view head) {
  const size_t array_start = find_array(head, {}).offset;
  const std::string_view text =
      without_json_spaces(head.substr(array_start == npos ? 0 : array_start));
  const bool is_empty_array = text == "]";
  if (is_empty_array) return true;
  if (text.starts_with('{')) {
    const std::string_view inside = after_json_spaces(text.substr(1));
    if (inside.starts_with('"') || inside.starts_with('}')) return true;
  }
  // Other lines may stand above the first object.
  const bool has_brace = head.find('{') < size_of_first_rows(head);
  return has_brace && !JsonFirstRows(head, {}).columns().names.empty();
}

}  // namespace mrclean
