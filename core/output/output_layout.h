#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mrclean {

// What becomes of a folder's old files, where the run has no rows for their keys.
enum class OldFiles : uint8_t { removed, removed_with_note, kept };

// How an output is laid out, beyond what its name says.
struct OutputLayout {
  std::string extension{};    // of each key's file, such as ".csv"
  std::string compression{};  // ".gz", ".zst" or nothing
  // If there are any, a key has a value for each, and its file lies in Hive's nested folders.
  std::vector<std::string> partition_columns{};
  OldFiles old_files = OldFiles::removed;
  // Throws a usage error if the rows of an old file do not fit those of this run, so that an update
  // may not keep it. It is given the file's path, and its name for messages. It may be null.
  std::function<void(const std::string& path, const std::string& name)> check_kept_file{};

  // The path of a key's file within the folder. Throws if a partition's value is too long for a
  // name.
  std::string path_for(std::string_view key) const;
  // Whether some key might have this path.
  bool has_place_for(std::string_view path) const;
  // Describes the paths for a message, as in "day=*/part.csv".
  std::string pattern() const;
};

// The key of a partition is its values in a row. Each but the last has its size before it, as a
// varint. This writes one such leading value, and needs room for the varint, the value and padding.
char* write_leading_key_value(char* out, std::string_view padded_value);

}  // namespace mrclean
