#pragma once

#include <atomic>
#include <string>

#include "core/system/file_system.h"

namespace mrclean {

enum class Call { open, read, write, close, sync, rename };

// Fails the Nth call of one kind, counted from 0. It syncs nothing, for the sake of time.
class FaultyFileSystem final : public FileSystem {
 public:
  FaultyFileSystem(Call call, long nth) : call_(call), left_(nth) {}

  // The path of the file that the call failed on; empty if none has. Ask once all threads are done.
  const std::string& victim() const { return victim_; }

 private:
  int open(const std::string& path, int flags, mode_t mode) override;
  ssize_t read(int descriptor, char* out, size_t size) override;
  ssize_t pread(int descriptor, char* out, size_t size, off_t offset) override;
  ssize_t write(int descriptor, const char* bytes, size_t size) override;
  ssize_t pwrite(int descriptor, const char* bytes, size_t size, off_t offset) override;
  int close(int descriptor) override;
  int sync(int descriptor) override;
  int sync_file_system(int descriptor) override { return sync(descriptor); }
  int rename(const std::string& from, const std::string& to, unsigned flags) override;

  bool strikes(Call call, const std::string& path);
  bool strikes(Call call, int descriptor);

  Call call_;
  std::atomic<long> left_;
  std::string victim_;
};

}  // namespace mrclean
