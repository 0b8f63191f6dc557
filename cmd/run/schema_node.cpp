#include "cmd/run/schema_node.h"

#include <algorithm>

#include "cmd/run/recipe.h"
#include "core/base/characters.h"
#include "core/json/json_path.h"
#include "formats/json/object_parser.h"

namespace mrclean {

SchemaNode::SchemaNode(const std::string& name, const std::string& path) : file_(name) {
  const std::string text = read_small_file(path, "schema");
  if (!is_utf8(text)) fail("it is not UTF-8");
  ObjectParser parser(false);
  Members members;
  const ObjectParser::Result result = parser.parse(text, *arena_, members);
  if (result == ObjectParser::Result::refused) fail("it is not a JSON object");
  if (result == ObjectParser::Result::broken) {
    const std::string_view before = std::string_view(text).substr(0, parser.fault_offset());
    const auto line = std::ranges::count(before, '\n') + 1;
    const size_t column = count_characters(before.substr(before.rfind('\n') + 1)) + 1;
    throw usage_error("{}:{}:{}: this is not JSON. {}", name, line, column, parser.fault());
  }
  value_ = parse_json_value(text, *arena_);
}

SchemaNode SchemaNode::within(std::string place, Field value) const {
  SchemaNode node = *this;
  node.place_ = std::move(place);
  node.value_ = value;
  return node;
}

SchemaNode SchemaNode::operator[](std::string_view key) const {
  if (exists() && !is_object()) fail("it must be an object");
  return within(fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key),
                JsonPath(key).get(value_, *arena_));
}

std::vector<std::string> SchemaNode::keys() const {
  std::vector<std::string> keys;
  if (!exists()) return keys;
  if (!is_object()) fail("it must be an object");
  for_each_json_item(value_.text(), [&](std::string_view key, std::string_view /*value*/) {
    if (std::ranges::count(keys, key) > 0) fail(message("it has {} twice", in_quotes(key)));
    keys.emplace_back(key);
    return true;
  });
  return keys;
}

std::vector<SchemaNode> SchemaNode::elements() const {
  if (!is_array()) fail("it must be an array");
  std::vector<SchemaNode> elements;
  for_each_json_item(value_.text(), [&](std::string_view /*key*/, std::string_view value) {
    elements.push_back(
        within(fmt::format("{}[{}]", place_, elements.size()), json_field(value, *arena_)));
    return true;
  });
  return elements;
}

std::string SchemaNode::string(std::string_view otherwise) const {
  if (exists() && !is_string()) fail("it must be a string");
  return std::string(exists() ? value_.text() : otherwise);
}

std::vector<std::string> SchemaNode::strings(std::vector<std::string> otherwise) const {
  if (!exists()) return otherwise;
  std::vector<std::string> all;
  for (const SchemaNode& each : elements()) {
    const SchemaNode value = each.without_label();
    all.push_back(value.exists() ? value.text() : "");
  }
  return all;
}

std::vector<std::string> SchemaNode::names() const {
  return is_string() ? std::vector{string()} : strings({});
}

bool SchemaNode::truth(bool otherwise) const {
  if (!exists()) return otherwise;
  const std::string_view word = value_.text();
  if (is_string() || (word != "true" && word != "false")) fail("it must be true or false");
  return word == "true";
}

std::string SchemaNode::text() const {
  if (!exists() || is_json_container(value_)) fail("it must be a string or a number");
  return std::string(value_.text());
}

}  // namespace mrclean
