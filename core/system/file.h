#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace mrclean {

// A failure of the system and not of the data, so another attempt may succeed.
class SystemError : public Error {
 public:
  explicit SystemError(const Error& error) : Error(error) {}
};

// Turns an errno value into "cannot ACTION NAME: why; what to do".
SystemError file_error(std::string_view action, std::string_view name, int code);

// The names in a folder, in no order. Errors call it `name`.
std::vector<std::string> list_folder(const std::string& path, std::string_view name);

// Hexadecimal digits that make a new file's name unlike any other.
inline constexpr size_t unique_suffix_size = 12;
std::string unique_suffix();

// An open descriptor. Failures throw Error under `name`, the file as the user knows it.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { swap(other); }
  File& operator=(File other) noexcept {
    swap(other);
    return *this;
  }
  ~File();

  // Opens a file for reading. Errors call it by its path.
  static File open(const std::string& path);
  static File open(const std::string& path, int flags, std::string name);
  // Another handle on a descriptor that the process was given, which stays open.
  static File inherited(int descriptor, std::string name);
  // A spill file. It has no name in `folder`, so nothing can be left behind.
  static File temporary(const std::string& folder);

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  struct stat status() const;

  // Thread-safe. Short only at the end of the file.
  size_t read_at(char* out, size_t size, uint64_t offset) const;
  // The whole of a regular file, which should be small.
  std::string read_all() const;
  // A closed pipe ends the process, by SIGPIPE.
  void write(std::string_view bytes);
  // Thread-safe.
  void write_at(std::string_view bytes, uint64_t offset) const;
  void sync();
  // Asks for a larger buffer if this is a pipe, so that its two processes switch less often.
  void widen_pipe() const;
  // Some file systems report a failed write only here. The destructor ignores such errors.
  void close();

 private:
  void swap(File& other) noexcept;

  int descriptor_ = -1;
  std::string name_;
};

}  // namespace mrclean
