#include "cmd/run/table_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/run/field_type.h"
#include "core/expr/quoting.h"
#include "core/regex/regex.h"

namespace mrclean {
namespace {

using expr::quoted_name;
using expr::quoted_text;

const std::vector<std::string> schema_keys{"fields", "primaryKey", "missingValues", "fieldsMatch"};
const std::vector<std::string> field_keys{
    "name",        "type",      "format",     "constraints", "missingValues",
    "decimalChar", "groupChar", "bareNumber", "trueValues",  "falseValues"};
const std::vector<std::string> constraint_keys{
    "required",         "unique",    "minimum",   "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "minLength", "maxLength", "pattern", "enum"};
const std::vector<std::string> unchecked_keys{"foreignKeys", "uniqueKeys", "categories",
                                              "arrayItem", "itemType"};

// The standard allows any other key, as a note. One that looks like a rule must not pass for that.
void check_keys(const SchemaNode& object, const std::vector<std::string>& known) {
  for (const std::string& key : object.keys()) {
    if (std::ranges::count(known, key) > 0 ||
        (object[key].is_array() && object[key].elements().empty()))
      continue;
    const auto is_in = [&](const std::vector<std::string>& keys) {
      return std::ranges::count(keys, key) > 0;
    };
    const std::string nearest = nearest_name(key, known);
    const bool is_misspelt = key.size() > 5 && !nearest.empty() && edit_distance(key, nearest) <= 2;
    if (is_misspelt) object[key].fail(message("there is no such key; did you mean {}?", nearest));
    if (is_in(unchecked_keys) || &known == &constraint_keys)
      object[key].fail("this rule cannot be checked; take it out, or write it as a --check");
    if (is_in(constraint_keys) || is_in(schema_keys))
      object[key].fail("this rule is in the wrong place");
  }
}

// The condition for a value that is there and of its type.
std::string meets(const std::string& key, const SchemaNode& node, const FieldType& type,
                  const std::string& value) {
  static const std::map<std::string, std::string> comparisons{
      {"minimum", ">="}, {"maximum", "<="}, {"exclusiveMinimum", ">"}, {"exclusiveMaximum", "<"}};
  const bool is_text = type.kind == ValueType::text;
  if (key == "enum") {
    std::vector<std::string> choices;
    for (const SchemaNode& each : node.elements())
      choices.push_back(is_text ? each.text() : type.constant(each));
    return is_text || choices.empty() ? is_one_of(value, choices)
                                      : fmt::format("{} in ({})", value, join(choices, ", "));
  }
  if (comparisons.contains(key) ? is_text || type.name == "boolean" : !is_text)
    node.fail(message("it does not go with the type {}", type.name));
  if (comparisons.contains(key))
    return fmt::format("{} {} {}", value, comparisons.at(key), type.constant(node));
  if (key == "pattern") {
    if (const Regex regex(node.string()); !regex.fault().empty())
      node.fail(message("it is not valid in RE2's syntax: {}", regex.fault()));
    return fmt::format("{} ~ {}", value, quoted_text("^(?:" + node.string() + ")$"));
  }
  if (!is_digits(Bytes(node.text()).view()) || node.text().size() > 18)
    node.fail("it must be a whole number");
  return fmt::format("len({}) {} {}", value, key == "minLength" ? ">=" : "<=", node.text());
}

}  // namespace

TableSchema::TableSchema(const std::string& path, std::string prefix) : prefix_(std::move(prefix)) {
  const SchemaNode root(path);
  if (!root["fields"].exists()) root.fail("it has no \"fields\", so it is not a Table Schema");
  check_keys(root, schema_keys);
  const std::string match = root["fieldsMatch"].string("equal");
  keeps_order = match == "exact";
  if (match != "equal" && !keeps_order)
    root["fieldsMatch"].fail("only equal and exact can be checked");
  const std::vector<std::string> missing_values = root["missingValues"].strings({""});
  std::map<std::string, FieldKey> keys;
  for (const SchemaNode& field : root["fields"].elements()) {
    if (!field["name"].exists()) field.fail("it has no name");
    const std::string& name = columns.emplace_back(field["name"].string());
    if (!keys.emplace(name, add_field(field, missing_values)).second)
      field["name"].fail("an earlier field has this name");
  }

  const SchemaNode primary = root["primaryKey"];
  std::vector<std::string> names =
      primary.is_string() ? std::vector{primary.string()} : primary.strings({});
  if (names.empty()) return;
  std::vector<std::string> is_void;
  std::vector<std::string> is_missing;
  const std::string blamed = names.front();
  for (std::string& name : names) {
    if (!keys.contains(name)) primary.fail(message("no field is named {}", in_quotes(name)));
    is_void.push_back(keys[name].is_void);
    is_missing.push_back(keys[name].is_missing);
    name = keys[name].column;
  }
  rules.push_back({"primaryKey",
                   fmt::format("not ({}) and ({} or {})", join(is_missing, " or "), first_of(names),
                               join(is_void, " or ")),
                   blamed});
}

// The condition that no earlier row has the same keys.
std::string TableSchema::first_of(std::vector<std::string> keys) {
  auto same = std::ranges::find(numberings, keys, &Numbering::keys);
  if (same == numberings.end())
    same = numberings.insert(
        same, {fmt::format("{}nth {}", prefix_, numberings.size()), std::move(keys)});
  return quoted_name(same->name) + " == 1";
}

TableSchema::FieldKey TableSchema::add_field(const SchemaNode& field,
                                             const std::vector<std::string>& missing_values) {
  check_keys(field, field_keys);
  const std::string name = field["name"].string();
  const std::string text = quoted_name(name);
  const FieldType type(field, text);
  const std::vector<std::string> missing = field["missingValues"].strings(missing_values);
  FieldKey key{name, {}, is_one_of(text, missing)};
  const auto add_rule = [&](const std::string& kind, const std::string& condition) {
    rules.push_back({name + ':' + kind, condition, name});
  };
  const auto is_special = [&](const char* words) {
    return fmt::format(R"({} ~ "(?i)^ *(?:{}) *$")", type.special, words);
  };

  std::string value = text;
  if (type.kind == ValueType::text) {
    key.is_void = key.is_missing + (type.fits.empty() ? "" : " or not " + type.fits);
    if (!type.fits.empty()) add_rule("type", type.fits + " or " + key.is_missing);
  } else {
    const bool may_hide = missing != std::vector<std::string>{""};
    const std::string is_there = fmt::format("{} and {}", type.fits.empty() ? "true" : type.fits,
                                             may_hide ? "not " + key.is_missing : "true");
    values.push_back({key.column = fmt::format("{}value {}", prefix_, values.size()),
                      fmt::format("try(if({}, {}, null))", is_there, type.value)});
    value = quoted_name(key.column);
    key.is_void = fmt::format("is_null({})", value);
    add_rule("type", fmt::format("not {} or {}{}", key.is_void, key.is_missing,
                                 type.special.empty() ? "" : " or " + is_special("nan|[+-]?inf")));
  }

  const SchemaNode constraints = field["constraints"];
  check_keys(constraints, constraint_keys);
  for (const std::string& kind : constraints.keys()) {
    const SchemaNode node = constraints[kind];
    if (kind == "required" || kind == "unique") {
      if (node.truth(false))
        add_rule(kind, kind == "required" ? "not " + key.is_missing
                                          : first_of({key.column}) + " or " + key.is_void);
    } else if (std::ranges::count(constraint_keys, kind) > 0) {
      const char* too_far = kind == "enum"             ? "nan|[+-]?inf"
                            : kind.ends_with("inimum") ? "nan|-inf"
                                                       : "nan|[+]?inf";
      add_rule(kind,
               fmt::format("{} or ({}){}", meets(kind, node, type, value), key.is_void,
                           type.special.empty() ? ""
                                                : fmt::format(" and ({} or not {})", key.is_missing,
                                                              is_special(too_far))));
    }
  }
  return key;
}

}  // namespace mrclean
