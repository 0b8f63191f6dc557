#pragma once

#include <optional>
#include <span>

#include "cmd/session/row_list.h"

namespace mrclean {

// The lists that a run on this machine writes.
class RowLists {
 public:
  // An output is null if its list is not written here. The arguments must outlive it.
  RowLists(const Settings& settings, const Job& job, std::span<const Input> inputs,
           PerList<Output*> outputs);

  // Returns null if the list is not written here.
  RowList* find(List list) { return lists_[list] ? &*lists_[list] : nullptr; }
  bool has(List list) const { return lists_[list].has_value(); }

  // These do the work of Observer::render() and Observer::on_result().
  void render(ChunkResult& result) const { renderer_.render(result); }
  [[nodiscard]] PendingWrite add(const ChunkResult& result);
  // Writes the lines that had to wait. Call it after the last stage.
  void finish();

 private:
  ListRenderer renderer_;
  PerList<std::optional<RowList>> lists_;
};

}  // namespace mrclean
