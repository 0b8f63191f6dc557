#include "core/output/staging_area.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "core/base/characters.h"
#include "core/system/file_system.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

// A stage is locked through a file within it, since NFS does not lock folders.
constexpr std::string_view lock_name = "lock";

std::string lock_path(const std::string& stage) { return fmt::format("{}/{}", stage, lock_name); }

std::string name_prefix(std::string_view target) {
  constexpr size_t longest = 200;  // which leaves room in a name for the rest
  size_t size = std::min(target.size(), longest);
  while (size > 0 && size < target.size() && !begins_character(target[size])) --size;
  return fmt::format("{}{}.mrclean-", target.empty() ? "" : ".", target.substr(0, size));
}

File open_lock(const std::string& stage) {
  return {file_system().open(lock_path(stage), O_RDWR | O_CREAT | O_NOFOLLOW, 0600), "a lock"};
}

// Whether `lock` is still the file at `path`, and was not removed while it was being taken.
bool is_current(const File& lock, const std::string& path) {
  const std::optional<struct stat> named = status_of(path);
  return named && FileId(*named) == FileId(lock.status());
}

// The lock goes last, so that two runs never clear the same stage.
void remove_stage(const std::string& stage, File lock) {
  std::vector<std::string> names;
  file_system().list(stage, names);
  for (const std::string& name : names) {
    std::error_code ignored;
    if (name != lock_name) std::filesystem::remove_all(stage + '/' + name, ignored);
  }
  unlink(lock_path(stage).c_str());
  lock = File();
  rmdir(stage.c_str());
}

}  // namespace

StagingArea::StagingArea(const std::string& folder, std::string_view target,
                         const std::string& name) {
  const HoldSignals hold;
  // Until it is locked, another run may take the new folder for an abandoned one.
  for (bool locked = false; !locked;) {
    path_ = folder + '/' + name_prefix(target) + unique_suffix();
    if (file_system().mkdir(path_, 0700) != 0) {
      if (errno != ENOENT) throw file_error("write", name, errno);
      throw failure("cannot write {}: there is no folder {}; create it first", name, folder);
    }
    File lock = open_lock(path_);
    if (const int code = errno; !lock.is_open()) {
      rmdir(path_.c_str());
      if (code == ENOENT) continue;
      throw file_error("write", name, code);
    }
    // Where there are no locks, no other run can take this one either.
    const bool taken = flock(lock.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    locked = !taken && is_current(lock, lock_path(path_));
    lock_ = std::move(lock);
  }
  on_signal_.emplace([this] { remove_stage(path_, std::move(lock_)); });
}

StagingArea::~StagingArea() {
  const HoldSignals hold;
  on_signal_.reset();
  remove_stage(path_, std::move(lock_));
}

bool StagingArea::is_named_for(std::string_view entry, std::string_view target) {
  if (!entry.starts_with('.')) return false;
  const std::string prefix = name_prefix(target);
  return entry.starts_with(prefix) && entry.size() == prefix.size() + unique_suffix_size &&
         entry.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos;
}

void StagingArea::clear_abandoned(const std::string& folder, std::string_view target) {
  std::vector<std::string> entries;
  file_system().list(folder, entries);
  for (const std::string& entry : entries) {
    if (!is_named_for(entry, target)) continue;
    const std::string stage = folder + '/' + entry;
    struct stat status {};
    if (lstat(stage.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) continue;
    File lock = open_lock(stage);
    if (lock.is_open() && flock(lock.descriptor(), LOCK_EX | LOCK_NB) == 0 &&
        is_current(lock, lock_path(stage))) {
      remove_stage(stage, std::move(lock));
    }
  }
}

PublishLock::PublishLock(const std::string& folder, std::string_view target,
                         const std::string& name)
    : path_(fmt::format("{}/{}{}", folder, name_prefix(target), lock_name)) {
  for (bool is_taken = false; !is_taken;) {
    int descriptor = file_system().open(path_, O_RDWR | O_CREAT | O_NOFOLLOW, 0666);
    if (descriptor < 0 && errno == EACCES) {
      // It is another user's, and may be gone by now.
      descriptor = file_system().open(path_, O_RDONLY | O_NOFOLLOW, 0);
      if (descriptor < 0 && errno == ENOENT && access(folder.c_str(), W_OK) == 0) continue;
    }
    if (descriptor < 0) throw file_error("publish", name, errno);
    lock_ = File(descriptor, name);
    // Where there are no locks, there is nothing to wait for.
    const bool was_interrupted = flock(descriptor, LOCK_EX) != 0 && errno == EINTR;
    is_taken = !was_interrupted && is_current(lock_, path_);
  }
}

PublishLock::~PublishLock() { unlink(path_.c_str()); }

}  // namespace mrclean
