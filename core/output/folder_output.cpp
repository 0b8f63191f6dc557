#include <atomic>
#include <mutex>

#include "core/output/compress.h"
#include "core/output/output.h"
#include "core/output/staged_folder.h"

namespace mrclean {
namespace {

// One key's file. The first of its users to write creates it, and the last to leave closes it, so
// a result of many parts needs few descriptors. All threads call it at once.
class Part {
 public:
  // Whoever makes it is its first user.
  Part(StagedFolder& folder, std::string name) : folder_(folder), name_(std::move(name)) {}

  void join() { ++users_; }
  void leave() {
    if (--users_ == 0) file().close();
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
    part_ = std::make_shared<Part>(folder_, folder_.layout().path_for(key));
    size_ = 0;
  }

  void write(std::string_view bytes) override { reserve(bytes)(); }

  PendingWrite reserve(std::string_view bytes) override {
    part_->join();
    return [part = part_, bytes, offset = std::exchange(size_, size_ + bytes.size())] {
      part->file().write_at(bytes, offset);
      part->leave();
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
    if (part_) std::exchange(part_, nullptr)->leave();
  }

  StagedFolder folder_;
  std::shared_ptr<Part> part_;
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
