#pragma once

#include <memory>
#include <string>

#include "core/input/source.h"
#include "core/system/file.h"

namespace mrclean {

// A stream that can be read ahead of its reader, into a temporary file.
class SpooledSource final : public Source {
 public:
  SpooledSource(std::unique_ptr<Source> stream, const std::string& folder)
      : stream_(std::move(stream)), spool_(File::temporary(folder)) {}

  // Waits for more text and keeps it. Returns false at the end.
  bool read_ahead();

  size_t read(char* out, size_t size) override;
  std::optional<uint64_t> size() const override { return std::nullopt; }
  size_t read_at(char* /*out*/, size_t /*size*/, uint64_t /*offset*/) const override { return 0; }
  uint64_t window() const override { return stream_->window(); }
  bool is_sheet() const override { return stream_->is_sheet(); }
  uint64_t bytes_consumed() const override { return stream_->bytes_consumed(); }

 private:
  std::unique_ptr<Source> stream_;
  File spool_;
  uint64_t kept_ = 0;   // the size of the spool
  uint64_t given_ = 0;  // how much of the spool has been read back
  bool has_ended_ = false;
};

}  // namespace mrclean
