#include <atomic>
#include <cassert>
#include <mutex>

#include "core/output/compress.h"
#include "core/output/output.h"
#include "core/output/staged_folder.h"

namespace mrclean {
namespace {

// One key's file, with a count of the writes that still need it. The first write creates the file,
// and the last release closes it, so a result of many keys needs few descriptors. Writes share no
// lock with those of other files. All threads call it at once.
class KeyFile {
 public:
  // It begins with one user, which is its maker.
  KeyFile(StagedFolder& folder, std::string name) : folder_(folder), name_(std::move(name)) {}

  void retain() {
    assert(users_ > 0);
    ++users_;
  }
  void release() {
    const size_t remaining = --users_;
    if (remaining == 0) file().close();
  }
  File& file() {
    const std::lock_guard lock(creating_);
    if (!file_.is_open()) file_ = folder_.create(name_);
    return file_;
  }

 private:
  StagedFolder& folder_;
  std::string name_;
  std::atomic<size_t> users_ = 1;
  std::mutex creating_;
  File file_;
};

class FolderOutput final : public Output {
 public:
  FolderOutput(Location target, const OutputLayout& layout, bool sync)
      : folder_(std::move(target), layout, sync) {}

  void begin_part(std::string_view key) override {
    end_part();
    part_ = std::make_shared<KeyFile>(folder_, folder_.layout().path_for(key));
    size_ = 0;
  }

  void write(std::string_view bytes) override { reserve(bytes)(); }

  PendingWrite reserve(std::string_view bytes) override {
    assert(part_ != nullptr);  // begin_part() comes first
    const uint64_t offset = size_;
    size_ += bytes.size();
    part_->retain();
    return [part = part_, bytes, offset] {
      part->file().write_at(bytes, offset);
      part->release();
    };
  }

  void finish() override {
    end_part();
    folder_.finish();
  }

  void publish() override { folder_.publish(); }
  std::string note() const override { return folder_.note(); }

 private:
  void end_part() {
    const std::shared_ptr<KeyFile> ended = std::exchange(part_, nullptr);
    if (ended) ended->release();
  }

  StagedFolder folder_;
  std::shared_ptr<KeyFile> part_;
  uint64_t size_ = 0;  // of the part
};

}  // namespace

std::unique_ptr<Output> open_folder_output(const std::string& path, const OutputLayout& layout,
                                           bool sync, size_t threads) {
  Location target = locate(path);
  if (target.kind == Location::Kind::stream) {
    return open_output(path, sync, threads, layout.compression);
  }
  return compressed_in_parts(std::make_unique<FolderOutput>(std::move(target), layout, sync),
                             layout.compression, threads);
}

}  // namespace mrclean
