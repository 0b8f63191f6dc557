#include <algorithm>
#include <span>

#include "core/engine/row_writer.h"
#include "core/plan/passes.h"

// In the first stage a batch knows where its rows were read. Later stages know it only if the rows
// carry it along, which costs room in every sort, so they do that only for a step that needs it.
// A group's rows stand for no record. They get origins of their own, so each group begins a new
// stretch of the plan.
namespace mrclean::plan {
namespace {

bool makes_new_rows(const Node& node) {
  const auto* gathering = std::get_if<Gathering>(&node.action);
  return gathering != nullptr && gathering->new_rows != nullptr;
}

class OriginPass {
 public:
  OriginPass(Schema& schema, bool lists_discards)
      : schema_(schema), lists_discards_(lists_discards) {}

  // Returns whether the rows carry their origins.
  bool take_input_rows(std::span<Node> stretch) {
    const auto gathering = std::ranges::find_if(stretch, &Node::is<Gathering>);
    const std::span<Node> later(gathering == stretch.end() ? gathering : gathering + 1,
                                stretch.end());
    const OriginSlots origins = give_origins(later, lists_discards_);
    const bool carries = origins.origin != no_slot;
    for (Node& node : stretch) {
      if (carries && &node == &*gathering) {
        add_step(make_step([origins](Batch& batch) { batch.store_origins(origins); }), {},
                 slots_of(origins));
      }
      done_.push_back(std::move(node));
    }
    return carries;
  }

  void take_new_rows(std::span<Node> stretch, const Source& group) {
    // A list shows a group's row by its columns.
    const bool lists_changes =
        std::ranges::any_of(stretch, [](const Node& node) { return node.changes != nullptr; });
    const OriginSlots origins = give_origins(stretch, lists_discards_ || lists_changes);
    if (origins.origin != no_slot) {
      add_step(make_step([origins](Batch& batch) { batch.store_row_numbers(origins.origin); }), {},
               {origins.origin});
    }
    if (origins.raw != no_slot)
      add_step(make_render_step(group.new_rows, origins.raw), group.slots, {origins.raw});
    for (Node& node : stretch) done_.push_back(std::move(node));
  }

  Nodes finish() && { return std::move(done_); }

 private:
  static Slots slots_of(OriginSlots origins) {
    return origins.raw == no_slot ? Slots{origins.origin} : Slots{origins.origin, origins.raw};
  }

  // Makes slots for the origins if one of the nodes needs them.
  OriginSlots give_origins(std::span<Node> nodes, bool with_raw) {
    if (std::ranges::none_of(nodes, &Node::needs_origins)) return {};
    const OriginSlots origins{schema_.add_slot(), with_raw ? schema_.add_slot() : no_slot};
    for (const Slot slot : slots_of(origins)) {
      schema_.use(slot);
      for (Node& node : nodes) {
        if (!node.needs_origins) continue;
        node.origins = origins;
        node.reads.push_back(slot);
      }
    }
    return origins;
  }

  void add_step(std::unique_ptr<Step> step, Slots reads, Slots writes) {
    done_.push_back({RowStep{std::move(step)}, std::move(reads), std::move(writes)});
  }

  Schema& schema_;
  bool lists_discards_;
  Nodes done_;
};

}  // namespace

bool add_origins(Nodes& nodes, const Source& source, Schema& schema, bool lists_discards) {
  OriginPass pass(schema, lists_discards);
  bool numbers_lines = false;
  Source rows = source;
  for (std::span<Node> rest = nodes; !rest.empty();) {
    const auto group = std::ranges::find_if(rest, makes_new_rows);
    const bool ends_in_group = group != rest.end();
    Source next;
    if (ends_in_group)
      next = {group->writes, group->section, std::get<Gathering>(group->action).new_rows};
    const std::span<Node> stretch(rest.begin(), ends_in_group ? group + 1 : group);
    if (rows.new_rows) {
      pass.take_new_rows(stretch, rows);
    } else {
      numbers_lines = pass.take_input_rows(stretch);
    }
    rows = std::move(next);
    rest = rest.subspan(stretch.size());
  }
  nodes = std::move(pass).finish();
  return numbers_lines;
}

}  // namespace mrclean::plan
