#include "core/system/file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>
#include <utility>

namespace mrclean {
namespace {

// If a standard stream is closed, no file may take its number and receive what is printed.
constexpr int first_own_descriptor = 3;

FileSystem real;
FileSystem* installed = &real;

}  // namespace

int FileSystem::open(const std::string& path, int flags, mode_t mode) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode);
  if (descriptor < 0 || descriptor >= first_own_descriptor) return descriptor;
  const int moved = duplicate(descriptor);
  ::close(descriptor);
  return moved;
}

int FileSystem::duplicate(int descriptor) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, first_own_descriptor);
}

ssize_t FileSystem::read(int descriptor, char* out, size_t size) {
  return ::read(descriptor, out, size);
}

ssize_t FileSystem::pread(int descriptor, char* out, size_t size, off_t offset) {
  return ::pread(descriptor, out, size, offset);
}

ssize_t FileSystem::write(int descriptor, const char* bytes, size_t size) {
  return ::write(descriptor, bytes, size);
}

ssize_t FileSystem::pwrite(int descriptor, const char* bytes, size_t size, off_t offset) {
  return ::pwrite(descriptor, bytes, size, offset);
}

// ext4 writes faster to space that it has allocated in one step. Elsewhere this can cost a round
// trip, or turn compression off.
void FileSystem::allocate(int descriptor, off_t offset, off_t size) {
  struct statfs kind {};
  if (fstatfs(descriptor, &kind) == 0 && kind.f_type == EXT4_SUPER_MAGIC)
    fallocate(descriptor, 0, offset, size);
}

void FileSystem::deallocate(int descriptor, off_t offset, off_t size) {
  fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

int FileSystem::close(int descriptor) { return ::close(descriptor); }

int FileSystem::sync(int descriptor) { return fsync(descriptor); }

int FileSystem::sync_file_system(int descriptor) { return syncfs(descriptor); }

int FileSystem::chmod(int descriptor, mode_t mode) { return fchmod(descriptor, mode); }

int FileSystem::rename(const std::string& from, const std::string& to, unsigned flags) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags);
}

int FileSystem::link(const std::string& from, const std::string& to) {
  return ::link(from.c_str(), to.c_str());
}

int FileSystem::mkdir(const std::string& path, mode_t mode) { return ::mkdir(path.c_str(), mode); }

int FileSystem::remove(const std::string& path) { return std::remove(path.c_str()); }

int FileSystem::list(const std::string& path, std::vector<std::string>& names) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) return -1;
  for (;;) {
    errno = 0;
    const dirent* entry = readdir(folder.get());
    if (entry == nullptr) return errno == 0 ? 0 : -1;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
}

FileSystem& file_system() { return *installed; }

ScopedFileSystem::ScopedFileSystem(FileSystem& replacement)
    : previous_(std::exchange(installed, &replacement)) {}

ScopedFileSystem::~ScopedFileSystem() { installed = previous_; }

}  // namespace mrclean
