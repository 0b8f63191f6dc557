#include <cassert>
#include <utility>

#include "core/engine/row_writer.h"
#include "core/plan/passes.h"

namespace mrclean::plan {

void add_stages(Nodes nodes, bool lists_discards, Job& job) {
  for (Node& node : nodes) {
    assert(!node.is<Ordering>() && !node.is<Choice>());  // earlier passes have removed them
    if (node.origins.origin != no_slot) job.stages.back().origins = node.origins;
    if (lists_discards && node.needs_origins && node.section > 0)
      job.add(make_step([section = node.section](Batch& batch) { batch.enter_section(section); }));

    if (auto* row_step = std::get_if<RowStep>(&node.action)) {
      job.add(std::move(row_step->step));
    } else if (auto* expansion = std::get_if<Expansion>(&node.action)) {
      job.add(std::move(expansion->step));
    } else if (auto* gathering = std::get_if<Gathering>(&node.action)) {
      job.collect(gathering->make(gathering->order, gathering->carried));
    } else if (auto* ending = std::get_if<Ending>(&node.action)) {
      job.end_in(std::move(ending->sink));
    } else {
      auto& writing = std::get<Writing>(node.action);
      job.end_in(make_row_writer(std::move(writing.encoder), writing.part));
    }
  }
}

}  // namespace mrclean::plan
