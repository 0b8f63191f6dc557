#include "tests/faults/faulty_file_system.h"

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

namespace mrclean {

bool FaultyFileSystem::strikes(Call call, const std::string& path) {
  if (call != call_ || left_-- != 0) return false;
  victim_ = path;
  errno = EIO;
  return true;
}

bool FaultyFileSystem::strikes(Call call, int descriptor) {
  if (!strikes(call, "")) return false;
  victim_ = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
  errno = EIO;
  return true;
}

int FaultyFileSystem::open(const std::string& path, int flags, mode_t mode) {
  return strikes(Call::open, path) ? -1 : FileSystem::open(path, flags, mode);
}

ssize_t FaultyFileSystem::read(int descriptor, char* out, size_t size) {
  return strikes(Call::read, descriptor) ? -1 : FileSystem::read(descriptor, out, size);
}

ssize_t FaultyFileSystem::pread(int descriptor, char* out, size_t size, off_t offset) {
  return strikes(Call::read, descriptor) ? -1 : FileSystem::pread(descriptor, out, size, offset);
}

ssize_t FaultyFileSystem::write(int descriptor, const char* bytes, size_t size) {
  return strikes(Call::write, descriptor) ? -1 : FileSystem::write(descriptor, bytes, size);
}

ssize_t FaultyFileSystem::pwrite(int descriptor, const char* bytes, size_t size, off_t offset) {
  return strikes(Call::write, descriptor) ? -1
                                          : FileSystem::pwrite(descriptor, bytes, size, offset);
}

// Only an output's close can lose data: an input or a spill file has been read by then.
int FaultyFileSystem::close(int descriptor) {
  const bool is_output = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
  const bool fails = is_output && strikes(Call::close, descriptor);
  return FileSystem::close(descriptor) != 0 || fails ? -1 : 0;
}

int FaultyFileSystem::sync(int descriptor) { return strikes(Call::sync, descriptor) ? -1 : 0; }

int FaultyFileSystem::rename(const std::string& from, const std::string& to, unsigned flags) {
  return strikes(Call::rename, to) ? -1 : FileSystem::rename(from, to, flags);
}

}  // namespace mrclean
