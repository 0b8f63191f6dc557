#pragma once

#include <optional>
#include <string>
#include <utility>

#include "core/output/output.h"

namespace mrclean {

// Writes results to an output, with the header at the top of each file. One thread at a time.
class ResultWriter {
 public:
  // This one writes nothing, for a job whose rows are not wanted.
  ResultWriter() = default;
  // Without `in_parts`, all parts go to the one file.
  ResultWriter(Output& output, std::string header, bool in_parts)
      : output_(&output), header_(std::move(header)), in_parts_(in_parts) {}

  // Settles where the result goes. The result must live until the write has been called.
  [[nodiscard]] PendingWrite reserve(const ChunkResult& result);
  // Gives a file of no rows its header.
  void finish();

 private:
  bool take_header();

  Output* output_ = nullptr;
  std::string header_;
  bool in_parts_ = false;
  bool header_due_ = true;
  std::optional<std::string> part_;
};

}  // namespace mrclean
