#include "core/output/output_layout.h"

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/hive_names.h"
#include "core/base/varint.h"
#include "core/output/file_name.h"

namespace mrclean {
namespace {

constexpr std::string_view partition_file = "part";

std::string_view take_leading_value(std::string_view& key) {
  const char* value = key.data();
  const size_t size = read_varint(value);
  key.remove_prefix(static_cast<size_t>(value - key.data()) + size);
  return {value, size};
}

// The name is the only place that holds the value, so it cannot be cut as a split file's is.
std::string folder_for(const std::string& column, std::string_view value) {
  std::string name = hive_folder_name(column, value.substr(0, longest_name));
  if (name.size() <= longest_name) return name;
  throw failure(
      "the value {} of {} is too long for a folder's name, which has at most {} bytes; shorten it "
      "with --set, or use --split-by, which keeps the column in the files",
      in_quotes(value), column, longest_name);
}

}  // namespace

char* write_leading_key_value(char* out, std::string_view padded_value) {
  return copy_padded(write_varint(out, padded_value.size()), padded_value);
}

std::string OutputLayout::path_for(std::string_view key) const {
  if (partition_columns.empty()) return file_name_for(key, extension + compression);
  std::string path;
  for (const std::string& column : partition_columns) {
    const bool is_last = &column == &partition_columns.back();
    const std::string_view value = is_last ? key : take_leading_value(key);
    path += folder_for(column, value) + '/';
  }
  return path.append(partition_file).append(extension).append(compression);
}

bool OutputLayout::has_place_for(std::string_view path) const {
  const std::vector<std::string> names = split(path, '/');
  if (names.size() != partition_columns.size() + 1) return false;
  for (size_t depth = 0; depth < partition_columns.size(); ++depth) {
    const std::optional<HivePartition> partition = parse_hive_folder(names[depth]);
    if (!partition || partition->column != partition_columns[depth]) return false;
  }
  return path.ends_with(extension + compression);
}

std::string OutputLayout::pattern() const {
  std::string text;
  for (const std::string& column : partition_columns) text += column + "=*/";
  text += partition_columns.empty() ? "*" : partition_file;
  return text + extension + compression;
}

}  // namespace mrclean
