#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cmd/profile/column_names.h"
#include "cmd/profile/report.h"
#include "core/data/names.h"

// A Table Schema that the profiled rows pass. It states what is likely to hold tomorrow too, so it
// has no bounds.

namespace mrclean {
namespace {

using Texts = std::vector<std::string>;

std::string array_of(const auto& texts) {
  Texts strings;
  for (const auto& text : texts) strings.push_back(json_string_of(text));
  return '[' + join(strings, ", ") + ']';
}

bool is_text(const SchemaType& type) { return type.name == "string" || type.name == "any"; }

// Gives the narrowest type that the column fits. Among types that differ only in the order of day
// and month, or in the decimal mark, it takes the one that the column is read by.
SchemaType type_of(const ColumnProfile& column) {
  const FormatCounts& formats = column.formats;
  if (column.real_values() == 0 || formats.placeholders.are_too_many() ||
      formats.null_words.are_too_many())
    return {"any"};
  const std::vector<SchemaType> types = formats.schema_types.fitting();
  const auto is_preferred = [&](const SchemaType& type) {
    if (type.format.starts_with("%m")) return !column.is_day_first;
    return type.decimal_char == "," || !formats.is_read_with_comma || !column.formats.has_fractions;
  };
  const auto preferred = std::ranges::find_if(types, is_preferred);
  return preferred != types.end() && !is_text(*preferred) ? *preferred : types.front();
}

// Among text, a placeholder may be a value.
bool has_placeholders(const ColumnProfile& column, const SchemaType& type) {
  return !is_text(type) && column[Trait::placeholder].count > 0;
}

// A few values, each of which is common, are likely to be all that there are.
bool is_category(const ColumnProfile& column) {
  constexpr size_t most_values = 12;
  constexpr uint64_t least_count = 5;
  return column.distinct > 1 && column.distinct <= most_values &&
         column.vocabulary.size() == column.distinct &&
         column.vocabulary.back().count >= least_count;
}

// Two texts may be one number or time, so only integers and strings are known to differ.
bool is_primary_key(const ColumnProfile& column) {
  const SchemaType type = type_of(column);
  return is_named_as_key(column.name) && (type.name == "integer" || type.name == "string") &&
         column.values > 1 && column[Trait::null].count == 0 && !has_placeholders(column, type) &&
         column.has_exact_repeats() && column.count_different() == column.values;
}

std::string constraints_of(const ColumnProfile& column, const SchemaType& type) {
  Texts constraints;
  if (column.values > 0 && column[Trait::null].count == 0 && !has_placeholders(column, type))
    constraints.emplace_back(R"("required": true)");
  if (type.name == "string" && is_category(column)) {
    std::set<std::string> values;
    for (const Cases& value : column.vocabulary) values.insert(value.sample);
    constraints.push_back(R"("enum": )" + array_of(values));
  }
  return join(constraints, ", ");
}

std::set<std::string> null_words_of(const ColumnProfile& column) {
  std::set<std::string> words{""};
  for (const auto& [word, cases] : column.formats.null_words.all()) words.insert(word);
  return words;
}

std::string field_of(const ColumnProfile& column, const std::string& name) {
  const SchemaType type = type_of(column);
  Texts members;
  const auto add = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) members.push_back(fmt::format(R"("{}": {})", key, json_string_of(text)));
  };
  add("name", name);
  add("type", type.name);
  add("format", type.format);
  add("groupChar", type.group_char);
  add("decimalChar", type.decimal_char);
  if (has_placeholders(column, type)) {
    std::set<std::string> missing = null_words_of(column);
    for (const auto& [word, cases] : column.formats.placeholders.all()) missing.insert(word);
    members.push_back(R"("missingValues": )" + array_of(missing));
  }
  if (const std::string constraints = constraints_of(column, type); !constraints.empty())
    members.push_back(fmt::format(R"("constraints": {{{}}})", constraints));
  return fmt::format("\n    {{{}}}", join(members, ", "));
}

}  // namespace

std::string as_table_schema(const Profile& profile) {
  std::vector<const ColumnProfile*> columns;
  std::vector<Column> named;
  for (const ColumnProfile& column : profile.columns) {
    if (column.is_nested) continue;
    columns.push_back(&column);
    named.push_back({column.name, no_slot});
  }
  const Texts names = distinct_names(named);

  Texts fields;
  std::set<std::string> missing{""};
  std::string key;
  for (size_t i = 0; i < columns.size(); ++i) {
    fields.push_back(field_of(*columns[i], names[i]));
    missing.merge(null_words_of(*columns[i]));
    if (key.empty() && is_primary_key(*columns[i])) key = names[i];
  }
  Texts members{fmt::format("\"fields\": [{}\n  ]", join(fields, ",")),
                R"("missingValues": )" + array_of(missing)};
  // Late keys have no field, so the schema must allow for others than its own.
  const CasesByKind& late_keys = profile.late_keys.top_level;
  if (late_keys.are_too_many() || !late_keys.all().empty())
    members.emplace_back(R"("fieldsMatch": "subset")");
  if (!key.empty()) members.push_back(R"("primaryKey": )" + array_of(Texts{key}));
  return fmt::format("{{\n  {}\n}}\n", join(members, ",\n  "));
}

}  // namespace mrclean
