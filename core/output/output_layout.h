#pragma once

#include <cstdint>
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
  // With these, a key has a value for each, and its file lies in Hive's nested folders.
  std::vector<std::string> partition_columns{};
  OldFiles old_files = OldFiles::removed;

  // Within the folder. Throws if a partition's value is too long for a name.
  std::string path_for(std::string_view key) const;
  // Whether some key might have this path.
  bool has_place_for(std::string_view path) const;
  // Such as "day=*/part.csv", for messages.
  std::string pattern() const;
};

// The key of a partition is its values, each but the last with its size before it. This writes one
// of those, and needs room for a varint, the value and padding.
char* write_leading_key_value(char* out, std::string_view padded_value);

}  // namespace mrclean
