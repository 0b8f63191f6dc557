#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/json/json_text.h"

namespace mrclean {

// A place in a Table Schema, and the JSON there. It throws usage errors that name the place.
class SchemaNode {
 public:
  // The root of the file at `path`, which errors call `name`. Views of it live as long as any node.
  SchemaNode(const std::string& name, const std::string& path);

  // Where the node stands, such as "fields[2].type". It is empty for the root.
  const std::string& place() const { return place_; }

  // A member that is null counts as missing.
  bool exists() const { return value_.kind < FieldKind::null; }
  bool is_string() const { return value_.is_string(); }
  bool is_object() const { return is_json_container(value_) && *value_.data == '{'; }
  bool is_array() const { return is_json_container(value_) && *value_.data == '['; }

  // An object's member, which does not exist if the object lacks it.
  SchemaNode operator[](std::string_view key) const;
  std::vector<std::string> keys() const;
  std::vector<SchemaNode> elements() const;

  // What a labelled value such as {"value": 1, "label": "yes"} stands for, or else this node.
  SchemaNode without_label() const { return is_object() ? (*this)["value"] : *this; }

  // These return `otherwise` if the node does not exist.
  std::string string(std::string_view otherwise = {}) const;
  // Reads an array of values, which may be labelled.
  std::vector<std::string> strings(std::vector<std::string> otherwise) const;
  bool truth(bool otherwise) const;
  // Reads one name, or an array of them. There are none if the node does not exist.
  std::vector<std::string> names() const;
  // The text of a string, a number or a truth value.
  std::string text() const;

  [[noreturn]] void fail(const std::string& what) const {
    throw usage_error("{}: {}{}", file_, place_.empty() ? "" : place_ + ": ", Lines{what});
  }

 private:
  SchemaNode within(std::string place, Field value) const;

  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
  std::string file_;
  std::string place_;
  Field value_;
};

}  // namespace mrclean
