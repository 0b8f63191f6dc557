#pragma once

#include <optional>
#include <string>

#include "core/data/parcel.h"
#include "core/io/output.h"

namespace mrclean {

// For a job whose rows are not wanted.
class NoOutput final : public Output {
 public:
  void write(std::string_view /*bytes*/) override {}
  void finish() override {}
  void publish() override {}
};

// Writes parcels to an output, with the header at the top of each file. One thread at a time.
class ParcelWriter {
 public:
  // Without `in_parts`, all parts go to the one file.
  ParcelWriter(Output& output, std::string header, bool in_parts)
      : output_(output), header_(std::move(header)), in_parts_(in_parts) {}

  // Settles where the parcel goes. It must live until the result has been called.
  [[nodiscard]] PendingWrite reserve(const Parcel& parcel);
  // Gives a file of no rows its header.
  void finish();

 private:
  bool take_header();

  Output& output_;
  std::string header_;
  bool in_parts_;
  bool header_due_ = true;
  std::optional<std::string> part_;
};

}  // namespace mrclean
