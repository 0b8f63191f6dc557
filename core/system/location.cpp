#include "core/system/location.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>

#include "core/system/file.h"

namespace mrclean {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;  // as in the kernel

fs::path without_trailing_slash(const fs::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

// The N of a path /proc/PID/fd/N, which is where /dev/stdout and /dev/fd/N lead.
std::optional<int> descriptor_named_by(const Location& place) {
  const std::string last = place.last_part();
  const char* end = last.data() + last.size();
  int number = 0;
  if (std::from_chars(last.data(), end, number).ptr != end) return std::nullopt;
  const std::string folder = real_path(place.parent());
  if (!folder.starts_with("/proc/") || !folder.ends_with("/fd")) return std::nullopt;
  return number;
}

bool belongs_to_this_process(const Location& descriptor) {
  return real_path(descriptor.parent()).starts_with(real_path("/proc/self") + '/');
}

Location::Kind kind_of(const std::optional<struct stat>& status) {
  if (!status) return Location::Kind::absent;
  if (S_ISREG(status->st_mode)) return Location::Kind::file;
  return S_ISDIR(status->st_mode) ? Location::Kind::folder : Location::Kind::stream;
}

}  // namespace

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

bool is_mount_point(const std::string& path) {
  struct statx status {};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  if (error) return path;
  const fs::path real = fs::weakly_canonical(absolute, error);
  return without_trailing_slash(error ? absolute.lexically_normal() : real);
}

std::string Location::parent() const {
  const fs::path parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent;
}

std::string Location::last_part() const { return fs::path(path).filename(); }

Location locate(const std::string& path) {
  if (path.empty() || path == "-") {
    return {"standard output", "/dev/stdout", Location::Kind::stream, STDOUT_FILENO};
  }
  Location place{path, without_trailing_slash(path), Location::Kind::stream, std::nullopt};
  // The kernel goes first, so that a link which it would not follow is not followed here.
  const std::optional<struct stat> status = status_of(place.path);
  if (!status && errno != ENOENT) throw file_error("use", path, errno);

  for (int links = 0; links < most_links; ++links) {
    if (const std::optional<int> descriptor = descriptor_named_by(place)) {
      if (belongs_to_this_process(place)) place.descriptor = descriptor;
      return place;
    }
    std::error_code no_link;
    const fs::path next = fs::read_symlink(place.path, no_link);
    if (no_link) break;
    place.path = without_trailing_slash(fs::path(place.parent()) / next);
  }
  if (place.path != "." && (place.last_part() == "." || place.last_part() == "..")) {
    place.path = real_path(place.path);
  }
  place.kind = kind_of(status);
  return place;
}

}  // namespace mrclean
