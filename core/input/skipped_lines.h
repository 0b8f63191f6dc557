#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/decoder.h"
#include "core/system/file.h"

namespace mrclean {

// The lines that an input begins with and that no decoder sees. They are passed over while the job
// is planned, and counted when it runs.
class SkippedLines {
 public:
  // Given a folder, it keeps the lines for --rejects: in memory or, if they are many, in a file
  // there. Otherwise it only counts them.
  explicit SkippedLines(std::string spill_folder) : spill_folder_(std::move(spill_folder)) {}

  // Takes padded, whole lines.
  void add(std::string_view lines);
  uint64_t count() const { return tally_.lines; }
  // Enters the lines in the batch's account. Call it once, after the last add().
  void enter(Batch& batch, const Flush& flush);

 private:
  std::string spill_folder_;
  Tally tally_;
  Bytes kept_;
  File spilled_;
  std::vector<size_t> spilled_sizes_;  // of each write, which is whole lines
  uint64_t spilled_size_ = 0;
};

// Counts the lines of the decoder's preamble in `head`, from line batch.tally().lines on.
void drop_preamble(std::string_view head, const Decoder& decoder, Batch& batch, const Flush& flush);

}  // namespace mrclean
