#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/system/file.h"

namespace mrclean {

// Blocks of bytes on disk, which can be read any number of times. One thread writes. Once it has
// finished, any number may read.
class SpillBuffer {
 public:
  explicit SpillBuffer(std::string folder) : folder_(std::move(folder)) {}

  void write(std::string_view block) {
    if (block.empty()) return;
    if (!file_.is_open()) file_ = File::temporary(folder_);
    file_.write_at(block, size());
    ends_.push_back(size() + block.size());
  }
  uint64_t size() const { return ends_.empty() ? 0 : ends_.back(); }

  // Each block is padded, and lives until `visit` returns.
  template <typename Visit>
  void for_each_block(Visit visit) const {
    Bytes block;
    uint64_t start = 0;
    for (const uint64_t end : ends_) {
      block.resize(end - start);
      if (file_.read_at(block.data(), block.size(), start) != block.size())
        throw failure("a spill file is shorter than what was written to it; try another --tmp-dir");
      visit(block.view());
      start = end;
    }
  }

 private:
  std::string folder_;
  File file_;
  std::vector<uint64_t> ends_;  // of the blocks, in the file
};

}  // namespace mrclean
