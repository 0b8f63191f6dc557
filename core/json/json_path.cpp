#include "core/json/json_path.h"

#include <fmt/format.h>

#include <charconv>

#include "core/json/json_text.h"

namespace mrclean {
namespace {

std::string_view first_part(std::string_view path) { return path.substr(0, path.find('.')); }

std::string_view after_first_part(std::string_view path) {
  return path.substr(std::min(first_part(path).size() + 1, path.size()));
}

// Returns the JSON at the path, which is empty if there is none.
std::string_view find_in(std::string_view json, std::string_view path) {
  while (!path.empty() && !json.empty()) {
    std::string_view inner;
    if (json.front() == '{') {
      MemberChoice choice(path);
      for_each_json_item(json, [&](std::string_view key, std::string_view value) {
        if (choice.takes(key)) inner = value;
        return true;
      });
      path = choice.below();
    } else if (json.front() == '[') {
      const std::optional<ElementPath> element = element_path(path);
      if (!element) return {};
      size_t index = 0;
      for_each_json_item(json, [&](std::string_view /*key*/, std::string_view value) {
        if (index == element->index) inner = value;
        ++index;
        return inner.empty();
      });
      path = element->below;
    }
    json = inner;
  }
  return json;
}

// Copies JSON to a buffer, with a value put at a path, or with that place removed if the value is
// absent. Where several members of an object lie on the path, it changes all, so that no reader
// can find the old value.
class PlaceWriter {
 public:
  PlaceWriter(const Field& value, Bytes& out) : value_(value), out_(out) {}

  void write(std::string_view json, std::string_view path) {
    if (path.empty()) return append_json_value(out_, value_);
    if (json == "null" && !removes()) json = "{}";
    if (json.front() == '{') return write_object(json, path);
    if (json.front() == '[') {
      if (const std::optional<ElementPath> element = element_path(path))
        return write_array(json, *element);
    }
    out_.append(json);
    is_blocked_ |= !removes();
  }

  // Tells whether the path ran into something that cannot hold the value.
  bool is_blocked() const { return is_blocked_; }

 private:
  bool removes() const { return value_.kind == FieldKind::absent; }

  void write_object(std::string_view json, std::string_view path) {
    bool is_found = false;
    out_.push_back('{');
    for_each_json_item(json, [&](std::string_view key, std::string_view member) {
      const std::optional<std::string_view> below = path_below(key, path);
      is_found |= below.has_value();
      write_item(key, member, below);
      return true;
    });
    if (!is_found && !removes()) write_item(first_part(path), "null", after_first_part(path));
    close('}');
  }

  void write_array(std::string_view json, const ElementPath& wanted) {
    size_t index = 0;
    out_.push_back('[');
    for_each_json_item(json, [&](std::string_view /*key*/, std::string_view element) {
      write_item(std::nullopt, element,
                 index == wanted.index ? std::optional(wanted.below) : std::nullopt);
      ++index;
      return true;
    });
    close(']');
  }

  // Writes a member or an element, and a comma. `below` is set if the path goes through the item.
  void write_item(std::optional<std::string_view> key, std::string_view item,
                  std::optional<std::string_view> below) {
    constexpr size_t quotes_and_colon = 3;
    if (below && below->empty() && removes()) return;
    if (key)
      out_.end_at(fmt::format_to(out_.room(key->size() + quotes_and_colon), "\"{}\":", *key));
    if (below) {
      write(item, *below);
    } else {
      out_.append(item);
    }
    out_.push_back(',');
  }

  void close(char bracket) {
    if (out_.view().back() == ',') out_.resize(out_.size() - 1);
    out_.push_back(bracket);
  }

  const Field& value_;
  Bytes& out_;
  bool is_blocked_ = false;
};

}  // namespace

std::optional<ElementPath> element_path(std::string_view path) {
  const std::string_view digits = first_part(path);
  size_t index = 0;
  const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), index);
  if (fault != std::errc() || end != digits.end()) return std::nullopt;
  return ElementPath{index, after_first_part(path)};
}

std::string escaped_for_json(std::string_view text) {
  Bytes quoted;
  append_json_string(quoted, Bytes(text).view());
  return std::string(quoted.view().substr(1, quoted.size() - 2));
}

JsonPath::JsonPath(std::string_view path) : escaped_(escaped_for_json(path)) {}

Field JsonPath::get(const Field& parent, Arena& arena) const {
  const std::string_view found = is_json_container(parent) ? find_in(parent.text(), escaped_) : "";
  return found.empty() ? Field(FieldKind::absent) : json_field(found, arena);
}

bool JsonPath::put(const Field& parent, const Field& value, Bytes& out) const {
  if (parent.size > 0 && !is_json_container(parent)) return false;
  PlaceWriter writer(value, out);
  writer.write(parent.size == 0 ? "null" : parent.text(), escaped_);
  return !writer.is_blocked();
}

}  // namespace mrclean
