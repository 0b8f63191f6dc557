#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/input/decompress.h"
#include "core/input/inputs.h"

namespace mrclean {

struct ZipMember {
  std::string path;    // its parts are joined by slashes, and none is empty or a dot
  uint64_t index = 0;  // libzip's
  uint64_t size = 0;
  uint64_t packed_size = 0;
  uint32_t checksum = 0;
  uint16_t method = 0;
  bool is_encrypted = false;
  bool is_link = false;
};

// A zip file. libzip reads its directory, when that is first wanted, and finds each member's bytes.
// The decompressors of core/input, which are faster than libzip's, unpack them. The archive keeps
// no file open, so a job may have any number. All threads may use it at once.
class ZipArchive : public std::enable_shared_from_this<ZipArchive> {
 public:
  // `open` gives a way to its `size` bytes, for one thread. Errors call it `name`.
  ZipArchive(std::string name, uint64_t size, std::function<Fetch()> open);
  ~ZipArchive();

  const std::string& name() const { return name_; }
  // Its files, in byte order of path.
  const std::vector<ZipMember>& members();
  // Finds a member whatever the case of its letters, as Office does. Null if there is none.
  const ZipMember* find(std::string_view path);
  // Whether it is one document, such as a workbook, rather than a folder of files.
  bool is_document();

  // `member` is one of members(). This gives its content. Reading throws if that has not the
  // declared size and checksum. The packed bytes are added to `consumed`, if it is given, which
  // must outlive the stream.
  std::unique_ptr<Stream> read(const ZipMember& member, UnpackLimits limits,
                               std::atomic<uint64_t>* consumed = nullptr);

 private:
  class Handle;
  class PackedStream;

  std::string name_;
  uint64_t size_;
  std::function<Fetch()> open_;

  std::mutex mutex_;  // guards the members below, and each call into libzip
  std::unique_ptr<Handle> handle_;
  std::vector<ZipMember> members_;
};

inline constexpr size_t zip_magic_size = 4;
bool begins_zip(std::string_view head);

// A zip file's directory is at its end, so one that comes as a stream is first copied to a
// temporary file in `folder`.
std::shared_ptr<ZipArchive> spool_archive(Stream& bytes, const std::string& name,
                                          const std::string& folder);

}  // namespace mrclean
