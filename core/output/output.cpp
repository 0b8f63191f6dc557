#include "core/output/output.h"

#include <fcntl.h>

#include <algorithm>
#include <cassert>
#include <cerrno>

#include "core/output/compress.h"
#include "core/output/extensions.h"
#include "core/output/renames.h"
#include "core/system/cpu_shares.h"
#include "core/system/location.h"
#include "core/system/permissions.h"

namespace mrclean {
namespace {

File open_stream(const Location& target) {
  if (!target.descriptor) return File::open(target.path, O_WRONLY | O_APPEND, target.name);
  // Close-on-exec marks the process's own files, which /dev/fd/N must not reach by accident.
  const bool given = fcntl(*target.descriptor, F_GETFD) == 0;
  if (!given || (fcntl(*target.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
    throw file_error("write", target.name, EBADF);
  }
  return File::inherited(*target.descriptor, target.name);
}

class StreamOutput final : public Output {
 public:
  StreamOutput(const Location& target, bool sync) : file_(open_stream(target)), sync_(sync) {
    file_.widen_pipe();
  }

  void write(std::string_view bytes) override {
    const WorkScope writing(Work::writing);
    file_.write(bytes);
  }

  void finish() override {
    if (sync_) file_.sync();
    file_.close();
  }

  void publish() override {}

 private:
  File file_;
  bool sync_;
};

class FileOutput final : public Output {
 public:
  FileOutput(Location target, bool sync) : target_(std::move(target)), sync_(sync) {
    StagingArea::clear_abandoned(target_.parent(), target_.last_part());
    const HoldSignals hold;
    stage_ = std::make_unique<StagingArea>(target_.parent(), target_.last_part(), target_.name);
    path_ = stage_->path() + "/new";
    file_ = File::open(path_, O_WRONLY | O_CREAT | O_EXCL, target_.name);
  }

  void write(std::string_view bytes) override { reserve(bytes)(); }

  PendingWrite reserve(std::string_view bytes) override {
    assert(file_.is_open());
    const uint64_t offset = size_;
    size_ += bytes.size();
    return [this, bytes, offset] {
      const WorkScope writing(Work::writing);
      file_.write_at(bytes, offset);
    };
  }

  void finish() override {
    const WorkScope writing(Work::writing);
    keep_permissions(target_.path, file_);
    // Without the sync, a power cut could take both the old file and the new.
    const bool replaces_file = status_of(target_.path).has_value();
    if (sync_ || replaces_file) file_.sync();
    file_.close();
  }

  void publish() override {
    assert(!file_.is_open());  // finish() comes first
    const WorkScope writing(Work::writing);
    {
      Renames renames(*stage_, target_.name);
      renames.replace(path_, target_.path);
      if (sync_) renames.sync(target_.parent());
      renames.commit();
    }
    stage_.reset();
  }

 private:
  Location target_;
  bool sync_;
  std::unique_ptr<StagingArea> stage_;
  std::string path_;
  File file_;
  uint64_t size_ = 0;
};

std::unique_ptr<Output> open_plain_output(const Location& target, bool sync) {
  if (target.kind == Location::Kind::folder || target.name.ends_with('/')) {
    throw usage_error("{} names a folder, but this output is one file; give a file's name",
                      target.name);
  }
  if (target.kind == Location::Kind::stream) return std::make_unique<StreamOutput>(target, sync);
  if (is_mount_point(target.path)) {
    throw usage_error(
        "{} is mounted on its own, so it cannot be replaced; mount its folder instead, or "
        "redirect standard output to it",
        target.name);
  }
  return std::make_unique<FileOutput>(target, sync);
}

}  // namespace

std::unique_ptr<Output> open_output(const std::string& path, bool sync, size_t threads,
                                    std::string_view compression) {
  return compressed(open_plain_output(locate(path), sync),
                    compression.empty() ? compression_of(path) : std::string(compression), threads);
}

bool holds_data(const std::string& path) {
  const Location target = locate(path);
  if (target.kind != Location::Kind::folder) {
    const std::optional<struct stat> status = status_of(target.path);
    return target.kind == Location::Kind::file && status && status->st_size > 0;
  }
  return std::ranges::any_of(list_folder(target.path, path), [&](const std::string& name) {
    return !name.starts_with('.') && holds_data(target.path + '/' + name);
  });
}

}  // namespace mrclean
