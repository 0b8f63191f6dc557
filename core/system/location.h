#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

namespace mrclean {

// Identifies a file, whichever of its names or links it was reached by.
struct FileId {
  explicit FileId(const struct stat& status) : device(status.st_dev), inode(status.st_ino) {}
  bool operator==(const FileId&) const = default;

  dev_t device;
  ino_t inode;
};

// Follows symbolic links. Empty if nothing can be seen there.
std::optional<struct stat> status_of(const std::string& path);
bool is_mount_point(const std::string& path);
// Makes a path absolute, and resolves its symbolic links as far as it exists and can be followed.
std::string real_path(const std::string& path);

// Where a path of the user's leads.
struct Location {
  // A stream is a device, a FIFO or a descriptor: it is written through, never replaced.
  enum class Kind : uint8_t { absent, file, folder, stream };

  std::string name;  // for messages
  std::string path;  // its last part is no symbolic link, unless it is a stream
  Kind kind = Kind::absent;
  std::optional<int> descriptor;  // if it names one of this process's, as /dev/stdout does

  std::string parent() const;
  std::string last_part() const;
};

// "" and "-" are standard output.
Location locate(const std::string& path);

}  // namespace mrclean
