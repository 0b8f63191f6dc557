#include "cmd/run/table_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

namespace mrclean {
namespace {

FieldsMatch read_fields_match(const SchemaNode& node) {
  const std::vector<std::string> choices{"exact", "equal", "subset", "superset", "partial"};
  // Some schemas have it in an array, since the standard's own profile once asked for that.
  const std::vector<std::string> names = node.names();
  if (names.empty()) return FieldsMatch::equal;
  const auto found = std::ranges::find(choices, names.front());
  if (names.size() > 1 || found == choices.end()) {
    node.fail(message("it must be one of {}", join(choices, ", ")));
  }
  return static_cast<FieldsMatch>(found - choices.begin());
}

std::vector<SchemaNode> elements_if_any(const SchemaNode& node) {
  return node.exists() ? node.elements() : std::vector<SchemaNode>();
}

}  // namespace

void SchemaOptions::add_options(Options& options) {
  options.add("unchecked RULE", "pass over this rule of a --schema; repeatable", unchecked);
  options.add("resource NAME", "of a --schema that is a package (default: by the input's name)",
              resource);
}

TableSchema::TableSchema(const std::string& file, std::string prefix, const SchemaOptions& options,
                         std::span<const Input> inputs, const Settings& settings)
    : prefix_(std::move(prefix)) {
  SchemaFaults faults(options.unchecked);
  const SchemaNode root(file, settings.side_path(file));
  if (!DataPackage::is_one(root)) {
    read(root, faults);
    return;
  }
  const auto read_json = [&](const std::string& path) {
    return SchemaNode(path, settings.side_path(other_files.emplace_back(path)));
  };
  const DataPackage package(root, file, read_json);
  const SchemaNode resource = package.resource_for(options.resource, inputs);
  const SchemaNode schema = package.schema_of(resource);
  if (!schema.exists()) resource.fail("this resource has no schema");
  read(schema, faults);
}

void TableSchema::read(const SchemaNode& root, SchemaFaults& faults) {
  if (!root["fields"].exists()) root.fail("it has no \"fields\", so it is not a Table Schema");
  check_keys(root, SchemaPart::table, "", faults);
  const bool has_match = faults.read_rule({"", "fieldsMatch"},
                                          [&] { match = read_fields_match(root["fieldsMatch"]); });
  if (!has_match) match = FieldsMatch::partial;
  read_fields(root, faults);

  if (root["primaryKey"].exists()) {
    faults.read_rule({"", "primaryKey"}, [&] { primary_key = find_fields(root["primaryKey"]); });
  }
  if (!primary_key.empty()) unique_keys.push_back({"primaryKey", primary_key});
  faults.read_rule({"", "uniqueKeys"}, [&] {
    for (const SchemaNode& key : elements_if_any(root["uniqueKeys"])) {
      faults.read_rule({"", "uniqueKeys"}, [&] {
        std::vector<size_t> found = find_fields(key);
        if (!found.empty()) unique_keys.push_back({"uniqueKeys", std::move(found)});
      });
    }
  });
  faults.read_rule({"", "foreignKeys"}, [&] {
    if (!elements_if_any(root["foreignKeys"]).empty())
      root["foreignKeys"].fail("this rule cannot be checked");
  });
  faults.throw_if_any();
}

void TableSchema::read_fields(const SchemaNode& root, SchemaFaults& faults) {
  std::vector<std::string> missing_values{""};
  faults.read_part([&] { missing_values = root["missingValues"].strings(missing_values); });
  for (const SchemaNode& node : root["fields"].elements()) {
    faults.read_part([&] {
      const size_t index = fields.size();
      SchemaField field(node, missing_values, fmt::format("{}{} ", prefix_, index), faults);
      if (std::ranges::count(fields, field.name, &SchemaField::name) > 0) {
        node["name"].fail("an earlier field has this name");
      }
      field.read_rules(faults);
      if (field.is_unique) unique_keys.push_back({RuleName{field.name, "unique"}.text(), {index}});
      fields.push_back(std::move(field));
    });
  }
}

std::vector<size_t> TableSchema::find_fields(const SchemaNode& names) const {
  std::vector<size_t> found;
  for (const std::string& name : names.names()) {
    const auto field = std::ranges::find(fields, name, &SchemaField::name);
    if (field == fields.end()) names.fail(message("no field is named {}", in_quotes(name)));
    found.push_back(static_cast<size_t>(field - fields.begin()));
  }
  return found;
}

}  // namespace mrclean
