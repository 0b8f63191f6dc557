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

bool adds_rows(const Node& node) {
  const auto* gathering = std::get_if<Gathering>(&node.action);
  return gathering != nullptr && gathering->added_rows != nullptr;
}

bool lists_changes(std::span<const Node> nodes) {
  return std::ranges::any_of(nodes, [](const Node& node) { return node.changes != nullptr; });
}

// Returns the node after one that a search has found, or the end if it has found none.
std::span<Node>::iterator past(std::span<Node>::iterator found, std::span<Node> nodes) {
  return found == nodes.end() ? found : found + 1;
}

class OriginPass {
 public:
  OriginPass(Schema& schema, bool lists_discards)
      : schema_(schema), lists_discards_(lists_discards) {}

  // Takes the stretch whose rows come from the inputs. Returns whether they carry their origins.
  bool take_input_rows(std::span<Node> stretch) {
    const auto gathering = std::ranges::find_if(stretch, &Node::is<Gathering>);
    const std::span<Node> later(past(gathering, stretch), stretch.end());
    // A list shows a row that stands for no record by its columns.
    const bool shows_rows = lists_changes(later) && std::ranges::any_of(stretch, adds_rows);
    const OriginSlots origins = give_origins(later, lists_discards_ || shows_rows);
    const bool carries = origins.origin != no_slot;
    for (Node& node : stretch) {
      if (carries && &node == &*gathering) {
        add_step(make_step([origins](Batch& batch) { batch.store_origins(origins); }), {},
                 slots_of(origins));
      }
      keep(std::move(node), origins.raw);
    }
    return carries;
  }

  // Takes a stretch whose rows come from a group. Their numbers are their origins.
  void take_new_rows(std::span<Node> stretch, const NewRows& group) {
    const OriginSlots origins = give_origins(stretch, lists_discards_ || lists_changes(stretch));
    if (origins.origin != no_slot) {
      add_step(make_step([origins](Batch& batch) { batch.store_row_numbers(origins.origin); }), {},
               {origins.origin});
    }
    if (origins.raw != no_slot)
      add_step(make_render_step(group.encoder, origins.raw), group.slots, {origins.raw});
    for (Node& node : stretch) keep(std::move(node), origins.raw);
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

  // Passes a node on. If rows carry their records in `raw`, those that the node adds are rendered
  // to stand in for theirs.
  void keep(Node node, Slot raw) {
    const bool renders = adds_rows(node) && raw != no_slot;
    done_.push_back(std::move(node));
    if (!renders) return;
    const Gathering gathering = std::get<Gathering>(done_.back().action);
    const Slot rendered = schema_.add_slot();
    schema_.use(rendered);
    add_step(make_render_step(gathering.added_rows, rendered), gathering.added_row_slots,
             {rendered});
    const auto fill_records = [raw, rendered](Batch& batch) {
      Field* records = batch.column(raw);
      for (const Row row : batch.rows()) {
        if (records[row].size == 0) records[row] = batch.column(rendered)[row];
      }
    };
    add_step(make_step(fill_records), {raw, rendered}, {});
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
  std::optional<NewRows> rows = source.new_rows;
  std::span<Node> rest = nodes;
  while (!rest.empty()) {
    const auto last =
        std::ranges::find_if(rest, [](const Node& node) { return node.new_rows.has_value(); });
    const std::span<Node> stretch(rest.begin(), past(last, rest));
    std::optional<NewRows> next = stretch.back().new_rows;
    if (rows) {
      pass.take_new_rows(stretch, *rows);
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
