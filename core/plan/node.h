#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "core/collect/sort_key.h"
#include "core/data/encoder.h"
#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/engine/collector.h"

// A bound plan is a list of nodes, in the order in which the job was written. Names and types are
// settled, but not where rows are sorted or which columns they carry. The passes decide that.
namespace mrclean::plan {

// Works on each row by itself, so the rows may come in any order.
struct RowStep {
  std::unique_ptr<Step> step;
};

// Copies its rows into new batches, as a step does that makes several rows of one. The rows must
// come in order.
struct Expansion {
  std::unique_ptr<Step> step;
  std::shared_ptr<Slots> carried;  // shared with the step, and filled by find_carried_slots()
};

// Says that the rows stand in this order from here on, without moving any.
struct Ordering {
  std::vector<SortKey> keys;
};

// Holds all rows before it gives one, and so ends a stage.
struct Gathering {
  // How it learns the order of its rows.
  enum class Input : uint8_t {
    any_order,  // it does not care
    by_keys,    // it compares the keys of `order`, and then the positions
    in_order,   // the rows must come so
  };
  enum class Output : uint8_t {
    scattered,   // the rows keep their order, but do not come in it
    renumbered,  // they come in their new order, and have new positions
  };
  using Make =
      std::function<std::unique_ptr<Collector>(const std::vector<SortKey>& order, Carried)>;

  Input input;
  Output output;
  Make make;
  std::vector<SortKey> order{};                                // filled by settle_order()
  std::shared_ptr<Slots> carried = std::make_shared<Slots>();  // filled by find_carried_slots()
  // Set if it adds rows that stand for no record to the others, as a full join does.
  std::shared_ptr<const Encoder> added_rows{};
  Slots added_row_slots{};  // that the encoder reads
  // Set if a step that streams can take its place wherever the rows already come in order.
  std::function<std::unique_ptr<Step>(Carried)> make_streaming{};
};

// Ends the job. With `part`, each value of that column gets a file.
struct Writing {
  std::shared_ptr<const Encoder> encoder;
  Slot part = no_slot;
};

// Ends the job of a join's table.
struct Ending {
  std::unique_ptr<Sink> sink;
};

struct Node;
using Nodes = std::vector<Node>;

// Stands for nodes that can be chosen only once a table has been read. It is given its own node,
// and appends those that take its place.
struct Choice {
  std::function<void(Node, Nodes&, Schema&)> choose;
};

// Rows that stand for no record, as those of a group, and how lists show one.
struct NewRows {
  std::shared_ptr<const Encoder> encoder;
  Slots slots;  // that it reads
};

// One action, with what the passes need to know of it.
struct Node {
  std::variant<RowStep, Expansion, Ordering, Gathering, Writing, Ending, Choice> action;
  Slots reads{};
  Slots writes{};
  // --rejects lists discards section by section. Each step that gathers rows begins one.
  uint32_t section = 0;
  // Whether it may discard a row, or name one in a message.
  bool needs_origins = false;
  // Where it finds its rows' origins past the first stage; see add_origins().
  OriginSlots origins{};
  // Set if its step lists changed cells. The step shares it.
  std::shared_ptr<ChangingStep> changes{};
  // Whether it may make several rows of one, which not only an Expansion does.
  bool may_multiply = false;
  // Set if the rows after it stand for no record.
  std::optional<NewRows> new_rows{};

  template <typename Action>
  bool is() const {
    return std::holds_alternative<Action>(action);
  }
};

}  // namespace mrclean::plan
