#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mrclean {

// What the name of one of Hive's folders, such as day=2024-03-01, says of the rows below it.
struct HivePartition {
  std::string column;
  std::string value;  // empty for Hive's null
};

// The name is visible, holds no slash, and differs for each value. It may be too long for a folder.
std::string hive_folder_name(std::string_view column, std::string_view value);

// Returns nothing unless the name is COLUMN=VALUE. A % that begins no escape stands for itself.
std::optional<HivePartition> parse_hive_folder(std::string_view name);

}  // namespace mrclean
