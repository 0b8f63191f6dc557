#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cmd/run/schema_node.h"
#include "core/input/inputs.h"

namespace mrclean {

// A Frictionless Data Package: tables, called resources, each with its files and its schema. The
// descriptor of a single resource is taken for a package of one. It throws usage errors.
class DataPackage {
 public:
  // Reads a JSON file that the package names.
  using ReadJson = std::function<SchemaNode(const std::string& path)>;

  // Whether the JSON describes a package or a resource, rather than being a bare schema.
  static bool is_descriptor(const SchemaNode& root);

  // `path` is where the user has the descriptor. The package's own paths start from its folder.
  DataPackage(SchemaNode root, const std::string& path, ReadJson read_json);

  std::optional<SchemaNode> resource_named(const std::string& name) const;
  // The resource that is `chosen` by name, or else the one that all the inputs are named for.
  SchemaNode resource_for(const std::string& chosen, std::span<const Input> inputs) const;

  // The node does not exist if the resource has no schema.
  SchemaNode schema_of(const SchemaNode& resource) const;
  // Throws unless the resource's files lie in the package's folder.
  std::vector<std::string> files_of(const SchemaNode& resource) const;
  // Lines of a recipe, for what the resource says of how its files are spelled.
  std::vector<std::string> reading_options_of(const SchemaNode& resource) const;

 private:
  SchemaNode resource_for_input(const std::string& input) const;
  std::string local_path(const SchemaNode& path) const;
  SchemaNode inline_or_file(const SchemaNode& node) const;
  [[noreturn]] void ask_for_resource(const std::string& problem) const;

  SchemaNode root_;
  std::string folder_;  // empty, or with its last slash
  ReadJson read_json_;
  std::vector<SchemaNode> resources_;
};

}  // namespace mrclean
