#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/spark/channel.h"
#include "cmd/spark/messages.h"
#include "core/output/output.h"

namespace mrclean::spark {

inline bool is_local(std::string_view location) { return location.starts_with('/'); }

// Reads and writes files at any location: local ones itself, and others through Hadoop's client at
// the other end of the channel. It must outlive what it opens.
class Storage {
 public:
  explicit Storage(Channel& channel) : channel_(channel) {}

  Fetch open(const StoredFile& file) const;
  // `files` must outlive the inputs.
  std::vector<Input> as_inputs(std::span<const StoredFile> files) const;
  // Creates a new file, which is whole after finish().
  std::unique_ptr<Output> create(const std::string& location) const;
  // Writes the bytes of `file` to `out`, from the offset `from` on.
  void copy(const StoredFile& file, uint64_t from, Output& out) const;

 private:
  Channel& channel_;
};

// Writes each part to a new file in a folder. The names are unlike those of any other attempt.
class ScratchFiles final : public Output {
 public:
  // Each file is added to `files`, under its key. `files` must outlive it.
  ScratchFiles(const Storage& storage, const std::string& folder, std::vector<StoredFile>& files);

  void begin_part(std::string_view key) override;
  void write(std::string_view bytes) override;
  void finish() override;
  void publish() override {}

 private:
  const Storage& storage_;
  std::string prefix_;
  std::vector<StoredFile>& files_;
  std::unique_ptr<Output> current_;
};

}  // namespace mrclean::spark
