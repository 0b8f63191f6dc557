#include <span>
#include <utility>

#include "core/collect/collectors.h"
#include "core/engine/row_writer.h"
#include "core/plan/passes.h"

// Sorting is the costliest thing that a job does, so a sort stays pending for as long as it can.
// Row steps do not care how their rows come. The best row of each key, a window and first() can
// compare the pending keys themselves. So `--sort t --dedupe id --where ...` picks the best rows,
// filters those, and sorts only what is left.
namespace mrclean::plan {
namespace {

// Whether a node before the next group may name one of these rows.
bool needs_row_numbers(std::span<const Node> nodes) {
  for (const Node& node : nodes) {
    if (node.needs_origins) return true;
    if (node.new_rows) break;
  }
  return false;
}

void stream_if_possible(Node& node) {
  const auto* gathering = std::get_if<Gathering>(&node.action);
  if (gathering == nullptr || !gathering->make_streaming) return;
  Expansion streaming{gathering->make_streaming(gathering->carried), gathering->carried};
  node.action = std::move(streaming);
}

class OrderPass {
 public:
  explicit OrderPass(Schema& schema) : schema_(schema) {}

  // `later` is the nodes that follow it.
  void take(Node node, std::span<const Node> later) {
    if (const auto* ordering = std::get_if<Ordering>(&node.action)) {
      // Sorts are stable, so the earlier keys break the ties of the later ones.
      pending_keys_.insert(pending_keys_.begin(), ordering->keys.begin(), ordering->keys.end());
      // A group's rows are numbered as they come, and lists show them in the order of those
      // numbers.
      if (node.new_rows && needs_row_numbers(later)) {
        sort_now(node.section);
        done_.back().new_rows = std::move(node.new_rows);
      }
      return;
    }
    if (!is_sort_due()) stream_if_possible(node);
    if (node.is<Expansion>() || (node.is<RowStep>() && widens_rows(node))) sort_now(node.section);
    if (node.is<Gathering>()) prepare_gathering(node);
    if (node.is<Writing>()) prepare_writing(node);
    done_.push_back(std::move(node));
  }

  Nodes finish() && { return std::move(done_); }

 private:
  bool is_sort_due() const { return !pending_keys_.empty() || is_scattered_; }

  // A sort would have to hold what such a step adds, as a lookup of long texts does.
  bool widens_rows(const Node& node) const {
    constexpr size_t most_added_bytes = 1024;
    size_t added = 0;
    for (const Slot slot : node.writes) added += schema_.added_bytes(slot);
    return added > most_added_bytes;
  }

  void read_pending_keys(Node& node) const {
    for (const SortKey& key : pending_keys_) node.reads.push_back(key.slot);
  }

  void sort_now(uint32_t section) {
    if (!is_sort_due()) return;
    Node sort{
        .action = Gathering{Gathering::Input::by_keys, Gathering::Output::renumbered, make_sort},
        .section = section};
    prepare_gathering(sort);
    done_.push_back(std::move(sort));
  }

  void prepare_gathering(Node& node) {
    auto& gathering = std::get<Gathering>(node.action);
    if (gathering.input == Gathering::Input::in_order) sort_now(node.section);
    if (gathering.input == Gathering::Input::by_keys) {
      gathering.order = pending_keys_;
      read_pending_keys(node);
    }
    is_scattered_ = gathering.output == Gathering::Output::scattered;
    if (!is_scattered_) pending_keys_.clear();
  }

  // Rows are rendered before their last sort, which leaves the merge only copying.
  void prepare_writing(Node& node) {
    auto& writing = std::get<Writing>(node.action);
    // The sort gives this column back from its key, so the rows need not carry it.
    if (writing.part != no_slot)
      pending_keys_.insert(pending_keys_.begin(), {writing.part, KeyOrder::text});
    if (!is_sort_due()) return;
    const Slot line = schema_.add_slot();
    schema_.use(line);
    done_.push_back({.action = RowStep{make_render_step(writing.encoder, line)},
                     .reads = std::move(node.reads),
                     .writes = {line},
                     .section = node.section});
    sort_now(node.section);
    writing.encoder = make_line_encoder(line);
    node.reads = {line};
  }

  Schema& schema_;
  Nodes done_;
  // The rows' order is by these keys and then by position, though they may not come so.
  std::vector<SortKey> pending_keys_;
  bool is_scattered_ = false;  // the rows do not even come in the order of their positions
};

}  // namespace

void settle_order(Nodes& nodes, Schema& schema) {
  OrderPass pass(schema);
  for (size_t i = 0; i < nodes.size(); ++i)
    pass.take(std::move(nodes[i]), std::span(nodes).subspan(i + 1));
  nodes = std::move(pass).finish();
}

}  // namespace mrclean::plan
