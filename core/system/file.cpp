#include "core/system/file.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>

#include "core/system/file_system.h"
#include "core/system/signals.h"

namespace mrclean {
namespace {

std::string_view advice_for(int code) {
  switch (code) {
    case ENOENT:
    case ENOTDIR: return "; check the path";
    case EACCES:
    case EPERM: return "; check its permissions and those of its folders";
    case ENOSPC:
    case EDQUOT: return "; free some space or use another disk";
    case EFBIG: return "; raise the limit on file size (ulimit -f) or use another disk";
    case EMFILE: return "; raise the limit on open files (ulimit -n)";
    case EROFS: return "; choose a place that can be written";
    case ELOOP: return "; mend or remove the link";
    case ENAMETOOLONG: return "; choose a shorter name";
    case EBADF: return "; check the shell's redirections";
    case EIO: return "; check the disk and try again";
    default: return "";
  }
}

}  // namespace

SystemError file_error(std::string_view action, std::string_view name, int code) {
  return SystemError(failure("cannot {} {}: {}{}", action, name,
                             std::generic_category().message(code), advice_for(code)));
}

std::vector<std::string> list_folder(const std::string& path, std::string_view name) {
  std::vector<std::string> names;
  if (file_system().list(path, names) != 0) throw file_error("list", name, errno);
  return names;
}

std::string unique_suffix() {
  std::random_device random;
  const uint64_t bits = uint64_t{random()} << 32 | random();
  return fmt::format("{:016x}", bits).substr(0, unique_suffix_size);
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

File File::open(const std::string& path) { return open(path, O_RDONLY, path); }

File File::open(const std::string& path, int flags, std::string name) {
  for (;;) {
    const int descriptor = file_system().open(path, flags, 0666);
    if (descriptor >= 0) return {descriptor, std::move(name)};
    if (errno != EINTR) throw file_error((flags & O_CREAT) != 0 ? "create" : "open", name, errno);
  }
}

File File::inherited(int descriptor, std::string name) {
  const int copy = file_system().duplicate(descriptor);
  if (copy < 0) throw file_error("use", name, errno);
  return {copy, std::move(name)};
}

File File::temporary(const std::string& folder) {
  std::string name = fmt::format("a spill file in {} (--tmp-dir chooses the folder)", folder);
  const std::string path = folder + "/.mrclean-spill-" + unique_suffix();
  const HoldSignals hold;
  File file(file_system().open(path, O_RDWR | O_CREAT | O_EXCL, 0600), std::move(name));
  if (!file.is_open() || file_system().remove(path) != 0) {
    throw file_error("create", file.name(), errno);
  }
  return file;
}

struct stat File::status() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw file_error("examine", name_, errno);
  return status;
}

size_t File::read_at(char* out, size_t size, uint64_t offset) const {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = file_system().pread(descriptor_, out + done, size - done,
                                              static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count > 0) {
      done += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      throw file_error("read", name_, errno);
    }
  }
  return done;
}

std::string File::read_all() const {
  std::string bytes(static_cast<size_t>(status().st_size), '\0');
  const size_t size = read_at(bytes.data(), bytes.size(), 0);
  bytes.resize(size);
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = file_system().write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EAGAIN) {  // an inherited descriptor may be non-blocking
      pollfd room{descriptor_, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno == EPIPE) {
      die_by(SIGPIPE);
    } else if (errno != EINTR) {
      throw file_error("write", name_, errno);
    }
  }
}

void File::write_at(std::string_view bytes, uint64_t offset) const {
  constexpr size_t worth_allocating = size_t{64} << 10;
  if (bytes.size() > worth_allocating) {
    file_system().allocate(descriptor_, static_cast<off_t>(offset),
                           static_cast<off_t>(bytes.size()));
  }
  while (!bytes.empty()) {
    const ssize_t count =
        file_system().pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
      offset += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      throw file_error("write", name_, errno);
    }
  }
}

void File::sync() {
  // EINVAL: this kind of file has nothing to sync.
  if (file_system().sync(descriptor_) != 0 && errno != EINVAL) {
    throw file_error("sync", name_, errno);
  }
}

void File::widen_pipe() const {
  constexpr int largest_unprivileged_pipe = 1 << 20;
  fcntl(descriptor_, F_SETPIPE_SZ, largest_unprivileged_pipe);
}

void File::close() {
  if (!is_open()) return;
  // The descriptor is gone even if the call fails, so it must not be closed again.
  const int descriptor = std::exchange(descriptor_, -1);
  if (file_system().close(descriptor) != 0) throw file_error("close", name_, errno);
}

void File::swap(File& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  name_.swap(other.name_);
}

}  // namespace mrclean
