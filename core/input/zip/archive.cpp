#include "core/input/zip/archive.h"

#include <sys/stat.h>

#include <algorithm>
#include <exception>
#include <new>

#include "core/input/zip/library.h"
#include "core/input/zip/unpack.h"
#include "core/system/file.h"

namespace mrclean {
namespace {

// Some programs on Windows part folders with backslashes.
std::string plain_path(std::string stored) {
  std::ranges::replace(stored, '\\', '/');
  std::vector<std::string> parts = split(stored, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return join(parts, "/");
}

bool equal_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

}  // namespace

// An archive as libzip has it open. libzip reads through the Fetch of whoever is calling it.
class ZipArchive::Handle {
 public:
  Handle(const std::string& name, uint64_t size, const Fetch& fetch) : name_(name), size_(size) {
    zip_source_t* source = zip_.zip_source_function_create(serve, this, nullptr);
    if (source == nullptr) throw std::bad_alloc();
    fetch_ = &fetch;
    archive_ = zip_.zip_open_from_source(source, ZIP_RDONLY, nullptr);
    if (archive_ == nullptr) {
      zip_.zip_source_free(source);
      fail("it is cut short, or its list of files is not valid");
    }
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { zip_.zip_discard(archive_); }

  std::vector<ZipMember> list() {
    std::vector<ZipMember> members;
    uint64_t unclaimed = size_;  // the archive's bytes that no member has yet laid claim to
    const auto count = static_cast<uint64_t>(zip_.zip_get_num_entries(archive_, 0));
    for (uint64_t index = 0; index < count; ++index) {
      zip_stat_t entry{};
      if (zip_.zip_stat_index(archive_, index, 0, &entry) != 0) fail("a name is not valid");
      // Files that share their bytes are how a small archive is made to unpack without end.
      if (entry.comp_size > unclaimed) fail("its files overlap");
      unclaimed -= entry.comp_size;
      const std::string_view name = entry.name;
      const bool is_folder = entry.size == 0 && (name.ends_with('/') || name.ends_with('\\'));
      if (is_folder) continue;
      members.push_back({.path = plain_path(entry.name),
                         .index = index,
                         .size = entry.size,
                         .packed_size = entry.comp_size,
                         .checksum = entry.crc,
                         .method = entry.comp_method,
                         .is_encrypted = entry.encryption_method != ZIP_EM_NONE,
                         .is_link = is_link(index)});
    }
    std::ranges::stable_sort(members, {}, &ZipMember::path);
    return members;
  }

  zip_file_t* open(const ZipMember& member, const Fetch& fetch) {
    fetch_ = &fetch;
    zip_file_t* file = zip_.zip_fopen_index(archive_, member.index, ZIP_FL_COMPRESSED);
    if (file == nullptr) fail("a file's header is not valid");
    return file;
  }

  size_t read(zip_file_t* file, std::span<char> out, const Fetch& fetch) {
    fetch_ = &fetch;
    const zip_int64_t count = zip_.zip_fread(file, out.data(), out.size());
    if (count < 0 || failure_) fail("a file is cut short, or its checksum is wrong");
    return static_cast<size_t>(count);
  }

  void close(zip_file_t* file) const { zip_.zip_fclose(file); }

 private:
  // An archive from Unix keeps a file's mode in the high half of its attributes.
  bool is_link(uint64_t index) const {
    constexpr int mode_shift = 16;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_.zip_file_get_external_attributes(archive_, index, 0, &system, &attributes);
    return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> mode_shift);
  }

  [[noreturn]] void fail(std::string_view how) const {
    if (failure_) std::rethrow_exception(failure_);
    throw damaged(name_, "zip", how);
  }

  // No exception may pass through libzip, so it is kept for fail().
  static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    auto& handle = *static_cast<Handle*>(self);
    try {
      return handle.answer(command, data, size);
    } catch (...) {
      handle.failure_ = std::current_exception();
      return -1;
    }
  }

  // What `data` and `size` mean for each command is in libzip's manual, under zip_source_function.
  zip_int64_t answer(zip_source_cmd_t command, void* data, uint64_t size) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = size_;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_OPEN: offset_ = 0; return 0;
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(offset_);
      case ZIP_SOURCE_SEEK:
        return seek(zip_.zip_source_seek_compute_offset(offset_, size_, data, size, nullptr));
      case ZIP_SOURCE_READ:
        size = std::min(size, size_ - offset_);
        (*fetch_)(static_cast<char*>(data), size, offset_);
        offset_ += size;
        return static_cast<zip_int64_t>(size);
      case ZIP_SOURCE_ERROR:
        // The answer is two numbers: libzip's own error code, and the system's.
        static_cast<int*>(data)[0] = ZIP_ER_READ;
        static_cast<int*>(data)[1] = 0;
        return 2 * sizeof(int);
      default: return 0;
    }
  }

  zip_int64_t seek(zip_int64_t offset) {
    if (offset < 0) return -1;
    offset_ = static_cast<uint64_t>(offset);
    return 0;
  }

  const ZipLibrary& zip_ = ZipLibrary::get();
  const std::string& name_;
  uint64_t size_;
  uint64_t offset_ = 0;
  const Fetch* fetch_ = nullptr;  // valid during one call
  std::exception_ptr failure_;
  zip_t* archive_ = nullptr;
};

// A member's bytes as they lie in the archive.
class ZipArchive::PackedStream final : public Stream {
 public:
  PackedStream(std::shared_ptr<ZipArchive> archive, const ZipMember& member,
               std::atomic<uint64_t>* consumed)
      : archive_(std::move(archive)), fetch_(archive_->open_()), consumed_(consumed) {
    const std::lock_guard lock(archive_->mutex_);
    assert(archive_->handle_);  // members() has made it
    file_ = archive_->handle_->open(member, fetch_);
  }
  PackedStream(const PackedStream&) = delete;
  PackedStream& operator=(const PackedStream&) = delete;
  ~PackedStream() override {
    const std::lock_guard lock(archive_->mutex_);
    archive_->handle_->close(file_);
  }

  size_t read(char* out, size_t size, bool /*wait*/) override {
    const std::lock_guard lock(archive_->mutex_);
    const size_t count = archive_->handle_->read(file_, {out, size}, fetch_);
    if (consumed_ != nullptr) *consumed_ += count;
    return count;
  }

 private:
  std::shared_ptr<ZipArchive> archive_;
  Fetch fetch_;
  std::atomic<uint64_t>* consumed_;
  zip_file_t* file_ = nullptr;
};

ZipArchive::ZipArchive(std::string name, uint64_t size, std::function<Fetch()> open)
    : name_(std::move(name)), size_(size), open_(std::move(open)) {}

ZipArchive::~ZipArchive() = default;

const std::vector<ZipMember>& ZipArchive::members() {
  const std::lock_guard lock(mutex_);
  if (!handle_) {
    auto handle = std::make_unique<Handle>(name_, size_, open_());
    members_ = handle->list();
    handle_ = std::move(handle);
  }
  return members_;
}

const ZipMember* ZipArchive::find(std::string_view path) {
  for (const ZipMember& member : members()) {
    if (equal_in_any_case(member.path, path)) return &member;
  }
  return nullptr;
}

bool ZipArchive::is_document() {
  const bool is_office =
      find("[Content_Types].xml") != nullptr || find("xl/workbook.xml") != nullptr;
  const bool is_open_document = find("mimetype") != nullptr && find("content.xml") != nullptr;
  return is_office || is_open_document;
}

std::unique_ptr<Stream> ZipArchive::read(const ZipMember& member, UnpackLimits limits,
                                         std::atomic<uint64_t>* consumed) {
  const std::string name = name_ + '/' + member.path;
  refuse_unreadable(member, name);
  auto packed = std::make_unique<PackedStream>(shared_from_this(), member, consumed);
  return unpack(Lookahead(std::move(packed)), member, name, limits);
}

// An archive begins with its first file, or else with the end of its empty directory.
bool begins_zip(std::string_view head) {
  return head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06");
}

std::shared_ptr<ZipArchive> spool_archive(Stream& bytes, const std::string& name,
                                          const std::string& folder) {
  constexpr size_t block_size = size_t{256} << 10;
  const auto file = std::make_shared<File>(File::temporary(folder));
  uint64_t total = 0;
  Bytes block;
  block.resize(block_size);
  while (const size_t count = bytes.read(block.data(), block.size(), true)) {
    file->write({block.data(), count});
    total += count;
  }
  const auto fetch = [file](char* out, size_t size, uint64_t offset) {
    file->read_at(out, size, offset);
  };
  return std::make_shared<ZipArchive>(name, total, [fetch] { return Fetch(fetch); });
}

}  // namespace mrclean
