#include "core/base/hive_names.h"

#include <algorithm>

#include "core/base/percent_escapes.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

constexpr std::string_view null_value = "__HIVE_DEFAULT_PARTITION__";

// Hive escapes these too, as they mean something in a URI or a wildcard.
constexpr std::string_view reserved_by_hive = "=#'[]^{}";

// Text beyond ASCII stays as it is, since Spark decodes each escape as one character.
std::string escaped(std::string_view text) {
  const std::string reserved = std::string(reserved_in_names).append(reserved_by_hive);
  std::string name;
  while (!text.empty()) name += take_name_character(text, reserved);
  return name;
}

void escape_at(std::string& name, size_t at) { name.replace(at, 1, percent_escape(name[at])); }

// Besides the word of Hive, DuckDB takes "null" in any case for a null.
bool would_read_as_null(std::string_view value) {
  return value == null_value || std::ranges::equal(value, std::string_view("null"), {}, to_lower);
}

}  // namespace

std::string hive_folder_name(std::string_view column, std::string_view value) {
  std::string name = escaped(column) + '=';
  const size_t value_start = name.size();
  name += value.empty() ? std::string(null_value) : escaped(value);
  if (would_read_as_null(value)) escape_at(name, value_start);
  // Spark passes over names of these two forms.
  if (name.starts_with('.')) escape_at(name, 0);
  if (name.ends_with("._COPYING_")) escape_at(name, name.size() - 1);
  return name;
}

std::optional<HivePartition> parse_hive_folder(std::string_view name) {
  const size_t equals = name.find('=');
  if (equals == 0 || equals == name.npos) return std::nullopt;
  const std::string_view value = name.substr(equals + 1);
  return HivePartition{without_percent_escapes(name.substr(0, equals)),
                       value == null_value ? "" : without_percent_escapes(value)};
}

}  // namespace mrclean
