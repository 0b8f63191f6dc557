#include "formats/json/first_rows.h"

#include "core/base/error.h"
#include "formats/json/boundaries.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string path_of_objects(const KeyTree& keys) {
  for (const KeyTree& child : keys.children) {
    if (child.key.empty() || child.children.empty()) continue;
    if (child.children.front().key.empty() && !child.children.front().children.empty())
      return child.key;
    if (const std::string below = path_of_objects(child); !below.empty())
      return child.key + '.' + below;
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
  } else if (is_lenient_ && take_objects(head)) {
    shape_ = Shape::sequence;
  } else {
    take_lines(head);
  }
}

void JsonFirstRows::take_elements(std::string_view text) {
  JsonWalker walker(text);
  for (size_t start = 0, end = 0; !are_complete_ && (end = walker.next_element_end()) != npos;
       start = end + 1) {
    records_.push_back(text.substr(start, end - start));
    if (text[end] != ',') break;
    are_complete_ = has_enough(end);
  }
}

// Returns whether the objects are not one to a line. A line that is broken makes no sound object
// with those after it.
bool JsonFirstRows::take_objects(std::string_view head) {
  if (!without_json_spaces(head).starts_with('{')) return false;
  const std::string_view first_line = without_json_spaces(head).substr(0, 2);
  bool spans_lines = first_line == "{\n" || first_line == "{\r";
  size_t line_count = 0;
  ObjectParser parser(true);
  Arena arena;
  Members members;
  JsonWalker walker(head);
  for (size_t start = 0, end = 0; !are_complete_ && (end = walker.next_value_end()) != npos;
       start = end) {
    const std::string_view object = without_json_spaces(head.substr(start, end - start));
    const bool is_long = object.find('\n') != npos;
    if (is_long && !spans_lines && parser.parse(object, arena, members) != ObjectParser::Result::ok)
      break;
    spans_lines |= is_long;
    line_count += std::string_view(&head[start], object.data()).find_first_of("\r\n") != npos;
    records_.push_back(object);
    are_complete_ = has_enough(end);
  }
  return spans_lines || 2 * (line_count + 1) <= records_.size();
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
  InputColumns columns{{}, true};
  ObjectParser parser(is_lenient_);
  Arena arena;
  Members members;
  for (const std::string_view record : records_) {
    if (!is_utf8(record) || parser.parse(record, arena, members) != ObjectParser::Result::ok)
      continue;
    for (const Member& member : members) {
      const auto [keys, is_new] = columns.keys.try_emplace(std::string(member.key));
      if (is_new) columns.names.emplace_back(member.key);
      keys->second.learn(member.value);
      if (columns.names.size() > most_columns)
        throw failure("the first objects have more than {} keys, which is the limit", most_columns);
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
  for (auto& [key, within] : columns().keys)
    all.children.push_back({key, std::move(within.children)});
  return path_of_objects(all);
}

bool JsonFirstRows::recognises(std::string_view head) {
  const size_t start = find_array(head, {}).offset;
  const std::string_view text = without_json_spaces(head.substr(start == npos ? 0 : start));
  if (text == "]") return true;
  const std::string_view inside = text.starts_with('{') ? without_json_spaces(text.substr(1)) : "";
  return inside.starts_with('"') || inside.starts_with('}') ||
         (head.find('{') < size_of_first_rows(head) &&
          !JsonFirstRows(head, {}).columns().names.empty());
}

}  // namespace mrclean
