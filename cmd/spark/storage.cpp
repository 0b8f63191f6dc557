#include "cmd/spark/storage.h"

#include <fcntl.h>

#include <algorithm>

#include "core/input/zip/archive.h"

namespace mrclean::spark {
namespace {

// A request to Hadoop costs about as much as moving a few hundred KB.
constexpr size_t least_transfer = size_t{64} << 10;
constexpr size_t most_transfer = size_t{4} << 20;

SystemError size_changed(const StoredFile& file) {
  return SystemError(failure(
      "{} is not of the size that it had when the job began; run again when nothing is changing it",
      file.location));
}

Fetch open_local(const StoredFile& stored) {
  const auto file = std::make_shared<File>(File::open(stored.location));
  if (static_cast<uint64_t>(file->status().st_size) < stored.size) throw size_changed(stored);
  return [file, stored](char* out, size_t size, uint64_t offset) {
    if (file->read_at(out, size, offset) < size) throw size_changed(stored);
  };
}

// Reads further ahead for as long as it is read in order.
class RemoteReader {
 public:
  RemoteReader(Channel& channel, StoredFile file) : channel_(channel), file_(std::move(file)) {}

  void operator()(char* out, size_t size, uint64_t offset) {
    while (size > 0) {
      if (offset < start_ || offset >= start_ + block_.size()) load(size, offset);
      const size_t count = block_.view().copy(out, size, offset - start_);
      out += count;
      offset += count;
      size -= count;
    }
  }

 private:
  void load(size_t wanted, uint64_t offset) {
    if (offset == start_ + block_.size()) wanted = std::max(wanted, 2 * block_.size());
    const uint64_t size =
        std::min<uint64_t>(std::clamp(wanted, least_transfer, most_transfer), file_.size - offset);
    block_.clear();
    block_.append(
        channel_.ask({"read", file_.location, std::to_string(offset), std::to_string(size)}).at(0));
    start_ = offset;
    if (block_.empty()) throw size_changed(file_);
  }

  Channel& channel_;
  StoredFile file_;
  uint64_t start_ = 0;
  Bytes block_;
};

class LocalFile final : public Output {
 public:
  explicit LocalFile(const std::string& path)
      : file_(File::open(path, O_WRONLY | O_CREAT | O_EXCL, path)) {}

  void write(std::string_view bytes) override { file_.write(bytes); }
  void finish() override { file_.close(); }
  void publish() override {}

 private:
  File file_;
};

class RemoteFile final : public Output {
 public:
  RemoteFile(Channel& channel, std::string location)
      : channel_(channel), location_(std::move(location)) {}

  void write(std::string_view bytes) override {
    block_.append(bytes);
    if (block_.size() >= most_transfer) flush();
  }
  void finish() override {
    flush();
    channel_.ask({"close", location_});
  }
  void publish() override {}

 private:
  void flush() {
    channel_.ask({"write", location_, block_.view()});
    block_.clear();
  }

  Channel& channel_;
  std::string location_;
  Bytes block_;
};

}  // namespace

Fetch Storage::open(const StoredFile& file) const {
  return is_local(file.location) ? open_local(file) : RemoteReader(channel_, file);
}

std::vector<Input> Storage::as_inputs(std::span<const StoredFile> files) const {
  std::vector<Input> inputs;
  std::shared_ptr<ZipArchive> archive;  // its members stand together
  for (const StoredFile& file : files) {
    Input& input = inputs.emplace_back(Input{file.name, true, file.size});
    input.inner_path = file.inner_path;
    if (!file.member) {
      input.open = [this, &file] { return open(file); };
      continue;
    }
    const StoredFile whole{file.member->archive_name, file.location, file.member->archive_size};
    input.open = [this, whole] { return open(whole); };
    if (!archive || archive->name() != whole.name) {
      archive = std::make_shared<ZipArchive>(whole.name, whole.size, input.open);
    }
    input.archive = archive;
    input.member = file.member->place;
  }
  return inputs;
}

std::unique_ptr<Output> Storage::create(const std::string& location) const {
  if (is_local(location)) return std::make_unique<LocalFile>(location);
  return std::make_unique<RemoteFile>(channel_, location);
}

void Storage::copy(const StoredFile& file, uint64_t from, Output& out) const {
  constexpr uint64_t block_size = 256 << 10;
  const Fetch fetch = open(file);
  Bytes block;
  for (uint64_t offset = from; offset < file.size; offset += block.size()) {
    block.resize(std::min(block_size, file.size - offset));
    fetch(block.data(), block.size(), offset);
    out.write(block.view());
  }
}

ScratchFiles::ScratchFiles(const Storage& storage, const std::string& folder,
                           std::vector<StoredFile>& files)
    : storage_(storage),
      prefix_(fmt::format("{}/{}{}-", folder, unique_suffix(), unique_suffix())),
      files_(files) {}

void ScratchFiles::begin_part(std::string_view key) {
  finish();
  files_.push_back({std::string(key), prefix_ + std::to_string(files_.size())});
  current_ = storage_.create(files_.back().location);
}

void ScratchFiles::write(std::string_view bytes) {
  if (!current_) begin_part("");
  current_->write(bytes);
  files_.back().size += bytes.size();
}

void ScratchFiles::finish() {
  const std::unique_ptr<Output> ended = std::move(current_);
  if (ended) ended->finish();
}

}  // namespace mrclean::spark
