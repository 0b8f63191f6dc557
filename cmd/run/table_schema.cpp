#include "cmd/run/table_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "core/system/location.h"

namespace mrclean {
namespace {

FieldsMatch read_fields_match(const SchemaNode& node) {
  // These are in the order of FieldsMatch.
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

// A field of the table that a foreign key refers to. What is wrong with it is no fault of the
// schema at hand, and only leaves its values text.
std::optional<SchemaField> describe_field(const SchemaNode& schema, const std::string& name,
                                          const std::string& prefix) {
  for (const SchemaNode& field : elements_if_any(schema["fields"])) {
    if (field["name"].string() != name) continue;
    SchemaFaults ignored({});
    return SchemaField(field, schema["missingValues"].strings({""}), prefix, ignored);
  }
  return std::nullopt;
}

}  // namespace

void SchemaOptions::add_options(Options& options) {
  options.add("unchecked RULE", "pass over this rule; repeatable", unchecked);
  options.add("resource NAME", "a package's table (default: by the input's name)", resource);
}

TableSchema::TableSchema(const std::string& file, std::string prefix, const SchemaOptions& options,
                         std::span<const Input> inputs, const Settings& settings)
    : prefix_(std::move(prefix)) {
  SchemaFaults faults(options.unchecked);
  const SchemaNode root(file, settings.side_path(file));
  if (!DataPackage::is_descriptor(root)) {
    const std::string own_name = root["name"].is_string() ? root["name"].string() : "";
    read(root, {nullptr, own_name, inputs, settings}, faults);
    return;
  }
  const auto read_json = [&](const std::string& path) {
    other_files.push_back(path);
    return SchemaNode(path, settings.side_path(path));
  };
  const DataPackage package(root, file, read_json);
  const SchemaNode resource = package.resource_for(options.resource, inputs);
  const SchemaNode schema = package.schema_of(resource);
  if (!schema.exists()) resource.fail("this resource has no schema");
  read(schema, {&package, resource["name"].string(), inputs, settings}, faults);
}

void TableSchema::read(const SchemaNode& root, const TableScope& scope, SchemaFaults& faults) {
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
  faults.read_rule({"", "foreignKeys"}, [&] { read_foreign_keys(root, scope, faults); });
  faults.throw_if_any();

  for (const ForeignKey& key : foreign_keys) {
    // An input on a cluster is no file of this machine's.
    const auto is_local = [](const std::string& path) { return path.find(":/") == path.npos; };
    std::ranges::copy_if(key.table_files, std::back_inserter(other_files), is_local);
  }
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

void TableSchema::read_foreign_keys(const SchemaNode& root, const TableScope& scope,
                                    SchemaFaults& faults) {
  const std::vector<SchemaNode> nodes = elements_if_any(root["foreignKeys"]);
  for (const SchemaNode& node : nodes) {
    // One of several can be passed over by its fields.
    const RuleName own{join(node["fields"].names(), ","), "foreignKeys"};
    if (faults.is_unchecked(own.text())) continue;
    const bool is_one_of_several = scope.package != nullptr && nodes.size() > 1;
    faults.read_rule(is_one_of_several ? own : RuleName{"", own.kind},
                     [&] { foreign_keys.push_back(read_foreign_key(node, root, scope)); });
  }
}

// Fills in where the table of a foreign key is, and returns that table's schema.
SchemaNode TableSchema::locate_table(const SchemaNode& reference, const SchemaNode& root,
                                     const TableScope& scope, ForeignKey& key) {
  const std::string table = reference["resource"].string();
  if (!reference["package"].string().empty() || !reference["datapackage"].string().empty()) {
    reference.fail("a table in another package cannot be checked");
  }
  std::optional<SchemaNode> resource;
  if (scope.package != nullptr && table != scope.own_name) {
    resource = scope.package->resource_named(table);
  }
  if (resource) {
    key.table_files = scope.package->files_of(*resource);
    // An executor has other paths, and its launcher has made sure of the files.
    const bool is_executor = !scope.settings.side_copies.empty();
    for (const std::string& file : key.table_files) {
      if (!is_executor && !status_of(file)) reference.fail(message("there is no file {}", file));
    }
    key.table_reading = scope.package->reading_options_of(*resource);
    return scope.package->schema_of(*resource);
  }

  key.is_to_itself = table.empty() || table == "self" || table == scope.own_name;
  if (key.is_to_itself) {
    key.table_files = scope.settings.inputs;
    if (!std::ranges::all_of(scope.inputs, &Input::regular) || key.table_files.empty() ||
        std::ranges::count(key.table_files, "-") > 0) {
      reference.fail("a key to the table itself reads the input twice, so that cannot be a pipe");
    }
    return root;
  }

  if (scope.package != nullptr) {
    reference.fail(message("the package has no resource {}", in_quotes(table)));
  }
  reference.fail(message(
      "the table {} is known only to a datapackage.json, so give that as the schema if you have it",
      in_quotes(table)));
}

TableSchema::ForeignKey TableSchema::read_foreign_key(const SchemaNode& node,
                                                      const SchemaNode& root,
                                                      const TableScope& scope) const {
  ForeignKey key;
  key.fields = find_fields(node["fields"]);
  const SchemaNode reference = node["reference"];
  const std::vector<std::string> names = reference["fields"].names();
  if (names.empty() || names.size() != key.fields.size()) {
    node.fail("it needs some fields, and as many in its reference");
  }

  const SchemaNode table_schema = locate_table(reference, root, scope, key);
  for (size_t i = 0; i < names.size(); ++i) {
    const SchemaField& own = fields[key.fields[i]];
    const std::optional<SchemaField> other =
        describe_field(table_schema, names[i], fmt::format("{}table {} ", prefix_, i));
    // Values of unlike types can only be compared as they are spelled.
    const bool is_typed = other && other->kind() == own.kind();
    key.keys.push_back(is_typed ? own.key : own.name);
    key.table_keys.push_back(is_typed ? other->key : names[i]);
    if (!is_typed) continue;
    std::ranges::copy(other->helpers, std::back_inserter(key.table_helpers));
    std::ranges::copy(other->key_helpers, std::back_inserter(key.table_helpers));
  }
  return key;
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
