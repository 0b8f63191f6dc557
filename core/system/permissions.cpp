#include "core/system/permissions.h"

#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>

#include "core/system/file_system.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

void copy_attribute(const char* attribute, const std::string& from, const File& to) {
  ssize_t size = getxattr(from.c_str(), attribute, nullptr, 0);
  if (size <= 0) {
    fremovexattr(to.descriptor(), attribute);  // it may have been inherited from the folder
    return;
  }
  std::string value(static_cast<size_t>(size), '\0');
  size = getxattr(from.c_str(), attribute, value.data(), value.size());
  if (size > 0) fsetxattr(to.descriptor(), attribute, value.data(), static_cast<size_t>(size), 0);
}

}  // namespace

void keep_permissions(const std::string& old_path, const File& file) {
  const std::optional<struct stat> old = status_of(old_path);
  if (!old) return;
  const bool folder = S_ISDIR(old->st_mode);
  mode_t mode = old->st_mode & (folder ? ALLPERMS : ACCESSPERMS);
  const auto same_owner = static_cast<uid_t>(-1);
  if (fchown(file.descriptor(), old->st_uid, old->st_gid) != 0 &&
      fchown(file.descriptor(), same_owner, old->st_gid) != 0) {
    // The file is left with another group, which gets no more rights than everyone had.
    constexpr unsigned from_others_to_group = 3;
    const mode_t allowed_to_group = (mode & S_IRWXO) << from_others_to_group;
    mode &= ~S_IRWXG | allowed_to_group;
  }
  copy_attribute("system.posix_acl_access", old_path, file);
  if (folder) copy_attribute("system.posix_acl_default", old_path, file);
  // Some file systems, such as FAT, have no permissions to set.
  if (file_system().chmod(file.descriptor(), mode) != 0 && errno != EPERM && errno != EOPNOTSUPP &&
      errno != ENOSYS) {
    throw file_error("set the permissions of", file.name(), errno);
  }
}

}  // namespace mrclean
