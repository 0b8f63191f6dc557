#pragma once

#include "cmd/session/list_renderer.h"
#include "cmd/session/sorted_lines.h"

namespace mrclean {

// Writes one list, --rejects or --changes, from the listings of a job in their order. Lines that
// come in order stream through, and the others follow at the end. One thread at a time.
class RowList {
 public:
  // The arguments must outlive it.
  RowList(const Settings& settings, const ListRenderer& renderer, Output& output)
      : renderer_(renderer), output_(output), later_(settings) {}

  // The listing must live until the result has been called.
  [[nodiscard]] PendingWrite add(const Listing& listing);
  // Writes the lines that had to wait for their places.
  void finish() { later_.write_to(output_); }

 private:
  const ListRenderer& renderer_;
  Output& output_;
  SortedLines later_;
};

}  // namespace mrclean
