#include "cmd/run/schema_field.h"

#include <algorithm>
#include <map>
#include <optional>

#include "core/base/vector/lanes.h"
#include "core/expr/quoting.h"
#include "core/regex/regex.h"

namespace mrclean {
namespace {

using expr::quoted_name;
using expr::quoted_text;
using Keys = std::vector<std::string>;

const Keys& keys_of(SchemaPart part) {
  static const Keys table{"fields",      "primaryKey",    "uniqueKeys",
                          "foreignKeys", "missingValues", "fieldsMatch"};
  static const Keys field{"name",          "type",        "format",    "constraints",
                          "missingValues", "decimalChar", "groupChar", "bareNumber",
                          "trueValues",    "falseValues", "categories"};
  static const Keys constraints{
      "required",         "unique",           "minimum",   "maximum", "minLength",
      "exclusiveMinimum", "exclusiveMaximum", "maxLength", "pattern", "enum"};
  if (part == SchemaPart::table) return table;
  return part == SchemaPart::field ? field : constraints;
}

bool is_key_of(SchemaPart part, const std::string& key) {
  return std::ranges::count(keys_of(part), key) > 0;
}

bool is_empty_array(const SchemaNode& node) { return node.is_array() && node.elements().empty(); }

// Throws if a key that the standard would allow as a note is more likely meant as a rule.
void check_unknown_key(const std::string& key, const SchemaNode& node, SchemaPart part) {
  constexpr size_t shortest_misspelt = 6;
  constexpr size_t most_slips = 2;
  const std::string nearest = nearest_name(key, keys_of(part));
  if (key.size() >= shortest_misspelt && !nearest.empty() &&
      edit_distance(key, nearest) <= most_slips) {
    node.fail(message("there is no such key; did you mean {}?", nearest));
  }
  if (is_key_of(SchemaPart::constraints, key) || is_key_of(SchemaPart::table, key)) {
    node.fail("this rule is in the wrong place");
  }
  if (part == SchemaPart::constraints || key == "arrayItem" || key == "itemType") {
    node.fail("this rule cannot be checked");
  }
}

FieldType read_type(const SchemaNode& field, const std::string& name, SchemaFaults& faults) {
  const std::string column = quoted_name(name);
  const RuleName type_rule{name, "type"};
  const RuleName format_rule{name, "format"};
  // A type or a format that cannot be checked may also be passed over by its own name.
  const auto try_rule = [&](const RuleName& rule, const std::function<void()>& read) {
    const SchemaNode node = field[rule.kind];
    if (node.is_string() && faults.is_unchecked(node.string())) return false;
    return faults.try_rule(rule, read);
  };

  FieldType type(column);
  const auto read_with = [&](const std::string& format) { type = {field, column, format}; };
  const bool has_type = try_rule(type_rule, [&] {
    FieldType::check_name(field);
    read_with("default");
  });
  if (!has_type || !field["format"].exists()) return type;
  const bool has_format = !faults.is_unchecked(format_rule.text()) &&
                          try_rule(format_rule, [&] { read_with(field["format"].string()); });
  // Without its format, a time cannot be read at all.
  return has_format || !FieldType::is_time(type.name) ? type : FieldType(column);
}

std::string name_of(const SchemaNode& field) {
  if (!field["name"].exists()) field.fail("it has no name");
  return field["name"].string();
}

}  // namespace

void check_keys(const SchemaNode& object, SchemaPart part, const std::string& field,
                SchemaFaults& faults) {
  for (const std::string& key : object.keys()) {
    if (is_key_of(part, key) || is_empty_array(object[key])) continue;
    faults.read_rule({field, key}, [&] { check_unknown_key(key, object[key], part); });
  }
}

SchemaField::SchemaField(const SchemaNode& field, const std::vector<std::string>& missing_values,
                         const std::string& prefix, SchemaFaults& faults)
    : name(name_of(field)),
      key(name),
      node_(field),
      type_(read_type(field, name, faults)),
      value_(quoted_name(name)) {
  const std::vector<std::string> missing = field["missingValues"].strings(missing_values);
  is_missing = is_one_of(value_, missing);
  const bool has_missing_words = missing != std::vector<std::string>{""};
  const std::string has_type =
      type_.kind == ValueType::text ? bind_text() : bind_typed_value(prefix, has_missing_words);
  if (type_.kind == ValueType::time) {
    key = prefix + "instant";
    // A time in an unknown zone has no instant.
    key_helpers.push_back({key, fmt::format(R"(coalesce(try(in_zone({0}, "UTC")), {0}))", value_)});
  }
  const RuleName type_rule{name, "type"};
  if (!has_type.empty() && !faults.is_unchecked(type_rule.text())) {
    rules.push_back({type_rule, has_type});
  }
}

// Returns the condition of the rule "type", which is empty if any text will do.
std::string SchemaField::bind_text() {
  lacks_value = is_missing;
  if (type_.fits.empty()) return {};
  lacks_value += " or not " + type_.fits;
  return type_.fits + " or " + is_missing;
}

// Adds a helper column with the value, which is null where there is none. A missing value may look
// like a value, as -999 does. Returns the condition of the rule "type".
std::string SchemaField::bind_typed_value(const std::string& prefix, bool may_look_like_value) {
  const std::string fits = type_.fits.empty() ? "true" : type_.fits;
  const std::string is_present = may_look_like_value ? "not " + is_missing : "true";
  key = prefix + "value";
  helpers.push_back(
      {key, fmt::format("try(if({} and {}, {}, null))", fits, is_present, type_.value)});
  value_ = quoted_name(key);
  lacks_value = fmt::format("is_null({})", value_);
  std::string has_type = fmt::format("not {} or {}", lacks_value, is_missing);
  if (!type_.special.empty()) has_type += " or " + is_special("nan|[+-]?inf");
  return has_type;
}

void SchemaField::read_rules(SchemaFaults& faults) {
  check_keys(node_, SchemaPart::field, name, faults);
  const SchemaNode constraints = node_["constraints"];
  Keys kinds;
  if (faults.read_rule({name, "constraints"}, [&] { kinds = constraints.keys(); })) {
    check_keys(constraints, SchemaPart::constraints, name, faults);
  }
  for (const std::string& kind : kinds) {
    if (!is_key_of(SchemaPart::constraints, kind) || !constraints[kind].exists()) continue;
    faults.read_rule({name, kind}, [&] { read_constraint(kind, constraints[kind]); });
  }
  if (const SchemaNode categories = node_["categories"];
      categories.exists() && !is_empty_array(categories)) {
    faults.read_rule({name, "categories"}, [&] { read_constraint("categories", categories); });
  }
}

void SchemaField::read_constraint(const std::string& kind, const SchemaNode& node) {
  if (kind == "unique") {
    is_unique = node.truth(false);
    return;
  }
  if (kind == "required") {
    is_required = node.truth(false);
    if (is_required) rules.push_back({{name, kind}, "not " + is_missing});
    return;
  }
  std::string is_excused = fmt::format("({})", lacks_value);
  if (!type_.special.empty()) {
    // NaN and the infinities have no value to compare, but break some rules all the same.
    const char* breaking = "nan|[+-]?inf";
    if (kind == "minimum" || kind == "exclusiveMinimum") breaking = "nan|-inf";
    if (kind == "maximum" || kind == "exclusiveMaximum") breaking = "nan|[+]?inf";
    is_excused += fmt::format(" and ({} or not {})", is_missing, is_special(breaking));
  }
  rules.push_back({{name, kind}, fmt::format("{} or {}", meets(kind, node), is_excused)});
}

// The condition for a value that is there and of its type.
std::string SchemaField::meets(const std::string& kind, const SchemaNode& node) const {
  static const std::map<std::string, std::string> comparisons{
      {"minimum", ">="}, {"maximum", "<="}, {"exclusiveMinimum", ">"}, {"exclusiveMaximum", "<"}};
  constexpr size_t most_length_digits = 18;
  const bool is_text = type_.kind == ValueType::text;
  if (kind == "enum" || kind == "categories") {
    std::vector<std::string> choices;
    for (const SchemaNode& each : node.elements()) {
      const SchemaNode choice = kind == "categories" ? each.without_label() : each;
      choices.push_back(is_text ? choice.text() : type_.constant(choice));
    }
    if (is_text || choices.empty()) return is_one_of(value_, choices);
    return fmt::format("{} in ({})", value_, join(choices, ", "));
  }

  if (type_.name.empty() && kind != "pattern") {
    node.fail("it cannot be checked without the field's type");
  }
  const bool is_ordered = !is_text && type_.name != "boolean";
  const bool suits_type = comparisons.contains(kind) ? is_ordered : is_text;
  if (!suits_type) {
    node.fail(message("it does not go with the type {}", type_.name));
  }
  if (comparisons.contains(kind)) {
    return fmt::format("{} {} {}", value_, comparisons.at(kind), type_.constant(node));
  }
  if (kind == "pattern") {
    if (const Regex regex(node.string()); !regex.fault().empty()) {
      node.fail(message("it is not valid in RE2's syntax: {}", regex.fault()));
    }
    return fmt::format("{} ~ {}", value_, quoted_text("^(?:" + node.string() + ")$"));
  }
  if (!is_digits(Bytes(node.text()).view()) || node.text().size() > most_length_digits) {
    node.fail("it must be a whole number");
  }
  return fmt::format("len({}) {} {}", value_, kind == "minLength" ? ">=" : "<=", node.text());
}

// A condition that holds where a number's text is one of these words, in any case.
std::string SchemaField::is_special(std::string_view words) const {
  return fmt::format(R"({} ~ "(?i)^ *(?:{}) *$")", type_.special, words);
}

}  // namespace mrclean
