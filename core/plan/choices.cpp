#include <algorithm>

#include "core/plan/passes.h"

namespace mrclean::plan {

bool make_choices(Nodes& nodes, Schema& schema) {
  Nodes chosen;
  for (Node& node : nodes) {
    if (node.is<Choice>()) {
      const Choice choice = std::get<Choice>(node.action);
      choice.choose(std::move(node), chosen, schema);
    } else {
      chosen.push_back(std::move(node));
    }
  }
  nodes = std::move(chosen);
  // A step that the user wrote as a gathering begins a section. One that was chosen does not.
  return std::ranges::none_of(
      nodes, [](const Node& node) { return node.is<Gathering>() && node.section == 0; });
}

}  // namespace mrclean::plan
