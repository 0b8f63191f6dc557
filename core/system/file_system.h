#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <cstddef>
#include <string>
#include <vector>

namespace mrclean {

// The one seam under the file operations that can fail, so that a test can make any of them fail.
// Each is the system call of its name: it returns -1 and sets errno. All threads call it at once.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual int open(const std::string& path, int flags, mode_t mode);
  virtual int duplicate(int descriptor);
  virtual ssize_t read(int descriptor, char* out, size_t size);
  virtual ssize_t pread(int descriptor, char* out, size_t size, off_t offset);
  virtual ssize_t write(int descriptor, const char* bytes, size_t size);
  virtual ssize_t pwrite(int descriptor, const char* bytes, size_t size, off_t offset);
  // A hint that these bytes are about to be written.
  virtual void allocate(int descriptor, off_t offset, off_t size);
  // A hint that these bytes will not be read again.
  virtual void deallocate(int descriptor, off_t offset, off_t size);
  virtual int close(int descriptor);
  virtual int sync(int descriptor);
  virtual int sync_file_system(int descriptor);
  virtual int chmod(int descriptor, mode_t mode);
  // `flags` are those of renameat2.
  virtual int rename(const std::string& from, const std::string& to, unsigned flags);
  virtual int link(const std::string& from, const std::string& to);
  virtual int mkdir(const std::string& path, mode_t mode);
  // Removes a file or an empty folder.
  virtual int remove(const std::string& path);
  // Appends a folder's names, without "." and "..", in no order.
  virtual int list(const std::string& path, std::vector<std::string>& names);
};

FileSystem& file_system();

// Installs another file system while it lives. Make and destroy it while no file is in use.
class ScopedFileSystem {
 public:
  explicit ScopedFileSystem(FileSystem& replacement);
  ScopedFileSystem(const ScopedFileSystem&) = delete;
  ScopedFileSystem& operator=(const ScopedFileSystem&) = delete;
  ~ScopedFileSystem();

 private:
  FileSystem* previous_;
};

}  // namespace mrclean
