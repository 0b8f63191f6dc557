#include "core/output/renames.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ranges>
#include <tuple>

#include "core/system/file_system.h"
#include "core/system/location.h"

namespace mrclean {

Renames::~Renames() {
  for (const std::function<void()>& undo : undo_ | std::views::reverse) undo();
}

void Renames::replace(const std::string& from, const std::string& to) {
  // A second link keeps the old file, and its name is never vacant. Where there are no hard
  // links, the undo finds nothing and the new file stays.
  const std::string old = place_for_old();
  const bool vacant = link(to.c_str(), old.c_str()) != 0 && errno == ENOENT;
  const Rename undo = vacant ? Rename{to, from, 0} : Rename{old, to, 0};
  if (!try_rename({from, to, 0}, undo)) fail();
}

void Renames::retire(const std::string& path) {
  const std::string old = place_for_old();
  if (!try_rename({path, old, 0}, {old, path, 0})) fail();
}

bool Renames::make_folder(const std::string& path) {
  const auto make = [&] { return file_system().mkdir(path, 0777); };
  if (attempt(make, [path] { file_system().remove(path); })) return true;
  if (errno != EEXIST) fail();
  return false;
}

void Renames::remove_folder(const std::string& path) {
  const std::optional<struct stat> status = status_of(path);
  if (!status) fail();
  const auto make_again = [path, old = *status] {
    if (file_system().mkdir(path, 0700) != 0) return;
    std::ignore = chown(path.c_str(), old.st_uid, old.st_gid);  // as far as this user may
    chmod(path.c_str(), old.st_mode & ALLPERMS);
  };
  if (!attempt([&] { return file_system().remove(path); }, make_again)) fail();
}

bool Renames::place_folder(const std::string& from, const std::string& to) {
  if (try_rename({from, to, 0}, {to, from, 0})) return true;
  if (errno != ENOTEMPTY && errno != EEXIST) fail();
  return false;
}

bool Renames::exchange(const std::string& from, const std::string& to) {
  if (try_rename({from, to, RENAME_EXCHANGE}, {from, to, RENAME_EXCHANGE})) return true;
  // These mean that no exchange is possible here: on NFS and its like, in a lower layer of an
  // overlay, or with another user's folder in a sticky one.
  for (const int unable : {EINVAL, ENOSYS, EOPNOTSUPP, EXDEV, EPERM}) {
    if (errno == unable) return false;
  }
  fail();
}

void Renames::sync(const std::string& folder) const {
  if (access(folder.c_str(), R_OK) != 0) return;  // a write-only folder cannot be opened
  File::open(folder, O_RDONLY | O_DIRECTORY, name_).sync();
}

std::string Renames::place_for_old() const {
  return fmt::format("{}/old-{}", stage_.path(), undo_.size());
}

bool Renames::try_rename(const Rename& rename, Rename undo) {
  const auto call = [](const Rename& each) {
    return file_system().rename(each.from, each.to, each.flags);
  };
  return attempt([&] { return call(rename); }, [call, back = std::move(undo)] { call(back); });
}

bool Renames::attempt(const std::function<int()>& call, std::function<void()> undo) {
  undo_.push_back(std::move(undo));  // before the call, since this may throw
  if (call() == 0) return true;
  undo_.pop_back();
  return false;
}

void Renames::fail() const { throw file_error("publish", name_, errno); }

}  // namespace mrclean
