#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/collect/collectors.h"
#include "core/engine/row_writer.h"
#include "core/plan/passes.h"

using namespace mrclean;
using namespace mrclean::plan;

namespace {

enum : Slot { a, b, c };

// A plan over the columns a, b and c.
struct Draft {
  Draft& step(Slots reads, Slots writes = {}) {
    nodes.push_back({.action = RowStep{make_step([](Batch&) {})},
                     .reads = std::move(reads),
                     .writes = std::move(writes),
                     .needs_origins = true});
    return *this;
  }
  Draft& expand() {
    nodes.push_back({Expansion{make_step([](Batch&) {}), std::make_shared<Slots>()}});
    return *this;
  }
  Draft& sort(Slot key) {
    nodes.push_back({Ordering{{{key, KeyOrder::text}}}});
    return *this;
  }
  Draft& best_rows(Slot key) {
    nodes.push_back(
        {Gathering{Gathering::Input::by_keys, Gathering::Output::scattered, make_sort}, {key}});
    return *this;
  }
  Draft& group(Slot key, Slot result) {
    nodes.push_back(
        {.action = Gathering{Gathering::Input::any_order, Gathering::Output::renumbered, make_sort},
         .reads = {key},
         .writes = {result},
         .new_rows = NewRows{make_line_encoder(result), {result}}});
    return *this;
  }
  Draft& write(Slot column) {
    nodes.push_back({Writing{make_line_encoder(column)}, {column}});
    return *this;
  }

  std::string ordered() {
    settle_order(nodes, schema);
    return shown();
  }

  // A step shows what it reads, and a gathering its order and then what it carries.
  std::string shown() const {
    std::vector<std::string> words;
    for (const Node& node : nodes) {
      if (const auto* gathering = std::get_if<Gathering>(&node.action)) {
        Slots order;
        for (const SortKey& key : gathering->order) order.push_back(key.slot);
        const bool is_scattered = gathering->output == Gathering::Output::scattered;
        words.push_back(fmt::format("{}({}|{})",
                                    node.new_rows  ? "group"
                                    : is_scattered ? "best"
                                                   : "sort",
                                    fmt::join(order, ","), fmt::join(*gathering->carried, ",")));
      } else {
        const char* name = node.is<Writing>() ? "write" : node.is<Expansion>() ? "expand" : "step";
        words.push_back(fmt::format("{}({})", name, fmt::join(node.reads, ",")));
      }
    }
    return join(words, " ");
  }

  Schema schema{InputColumns{{"a", "b", "c"}}};
  Source source{{a, b, c}};
  Nodes nodes;
};

}  // namespace

TEST_CASE("a plan without a sort or a gathering streams") {
  CHECK(Draft().step({a}).step({b}).write(c).ordered() == "step(0) step(1) write(2)");
}

TEST_CASE("a sort waits for the best rows and the steps after them, and takes rendered rows") {
  CHECK(Draft().sort(b).best_rows(a).step({c}).write(a).ordered() ==
        "best(1|) step(2) step(0) sort(1|) write(3)");
}

TEST_CASE("two sorts are one, and a group needs neither") {
  CHECK(Draft().sort(a).sort(b).write(c).ordered() == "step(2) sort(1,0|) write(3)");
  Draft grouped;
  const Slot result = grouped.schema.add_slot();
  CHECK(grouped.sort(a).best_rows(b).group(c, result).write(result).ordered() ==
        "best(0|) group(|) write(3)");
}

TEST_CASE("rows are put in order before they are multiplied") {
  CHECK(Draft().best_rows(a).expand().write(a).ordered() == "best(|) sort(|) expand() write(0)");
}

TEST_CASE("rows are put in order before they are made much wider") {
  Draft draft;
  const Slot wide = draft.schema.add_slot();
  draft.schema.added_bytes(wide) = 10'000;
  CHECK(draft.sort(a).step({b}, {wide}).write(wide).ordered() == "sort(0|) step(1) write(3)");
}

TEST_CASE("a choice is made in its place, and says if it takes rows out of their order") {
  const auto chooses = [](Node chosen) {
    Draft draft;
    const auto held = std::make_shared<Node>(std::move(chosen));
    const auto choose = [held](const Node&, Nodes& nodes, Schema&) {
      nodes.push_back(std::move(*held));
    };
    draft.step({a}).nodes.push_back({Choice{choose}});
    const bool keeps_order = make_choices(draft.write(a).nodes, draft.schema);
    return draft.shown() + (keeps_order ? "" : " !");
  };
  CHECK(chooses(std::move(Draft().step({b}).nodes[0])) == "step(0) step(1) write(0)");
  CHECK(chooses(std::move(Draft().best_rows(b).nodes[0])) == "step(0) best(|) write(0) !");
}

TEST_CASE("a gathering carries only what is written before it and read after it") {
  Draft draft;
  const Slot early = draft.schema.add_slot();
  const Slot late = draft.schema.add_slot();
  draft.step({a}, {early}).best_rows(b).step({early}, {late}).best_rows(c).write(late);
  find_carried_slots(draft.nodes, draft.source, draft.schema.slot_count());
  CHECK(draft.shown() == "step(0) best(|2,3) step(3) best(|4) write(4)");
}

TEST_CASE("origins travel only as far as a step that needs them") {
  Draft none;
  none.step({a}).best_rows(a).write(a);
  CHECK_FALSE(add_origins(none.nodes, none.source, none.schema, true));
  CHECK(none.shown() == "step(0) best(|) write(0)");

  Draft some;
  some.best_rows(a).step({a}).best_rows(a).write(a);
  CHECK(add_origins(some.nodes, some.source, some.schema, true));
  find_carried_slots(some.nodes, some.source, some.schema.slot_count());
  CHECK(some.shown() == "step() best(|0,3,4) step(0,3,4) best(|0) write(0)");
}

TEST_CASE("a group's rows get origins of their own") {
  Draft draft;
  const Slot result = draft.schema.add_slot();
  draft.group(a, result).step({result}).write(result);
  CHECK_FALSE(add_origins(draft.nodes, draft.source, draft.schema, true));
  CHECK(draft.shown() == "group(|) step() step(3) step(3,4,5) write(3)");
}

TEST_CASE("an implied step comes as soon as its column is written") {
  Draft draft;
  const Slot made = draft.schema.add_slot();
  draft.schema.read_as(ValueType::number, made);
  draft.schema.match_by(b);
  draft.step({a}).step({}, {made}).step({c}).write(a);
  add_implied_steps(draft.nodes, draft.source, draft.schema, {});
  CHECK(draft.shown() == "step(1) step(0) step() step(3) step(2) write(0)");
}
