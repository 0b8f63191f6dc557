#pragma once

#include <memory>
#include <span>
#include <string>

#include "cmd/session/command.h"
#include "cmd/session/sorted_lines.h"

namespace mrclean {

// Writes --rejects. One thread at a time.
class RejectList {
 public:
  // The arguments must outlive it.
  RejectList(const Settings& settings, const Job& job, std::span<const Input> inputs,
             Output& output)
      : job_(job), inputs_(inputs), output_(output), later_(settings) {}

  void add(std::span<const Discard> all);
  // Writes the discards that had to wait for their places.
  void finish() { later_.write_to(output_); }

 private:
  void append_line(const Discard& discard, Bytes& out);
  void write_lines();

  const Job& job_;
  std::span<const Input> inputs_;
  Output& output_;
  Bytes lines_;
  SortedLines later_;
  uint32_t named_input_ = Origin::none;
  std::string file_;  // the name of that, as the list shows it
};

}  // namespace mrclean
