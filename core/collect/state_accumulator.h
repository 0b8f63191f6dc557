#pragma once

#include <memory>
#include <type_traits>

#include "core/collect/accumulator.h"

// Makes an Accumulator of two plain structs. `State` lives in a table, takes in rows, and has
// save(). `Merged` reads saved states back with merge(), and has save() and result(). Most
// aggregates use one struct for both.
namespace mrclean {

// `Add` takes the batch, the rows to add, a function from a row to its State, and the arena.
template <typename State, typename Merged, typename Add>
class StateAccumulator final : public Accumulator {
 public:
  StateAccumulator(Aggregation spec, Add add) : spec_(std::move(spec)), add_(std::move(add)) {}

  std::string empty_state() const override {
    std::string bytes(sizeof(State), '\0');
    new (bytes.data()) State;
    return bytes;
  }
  [[gnu::flatten]] void add(Batch& batch, Rows rows, char* const* states, size_t offset,
                            Arena& arena) const override {
    const auto state_of = [=](Row row) -> State& {
      return *reinterpret_cast<State*>(states[row] + offset);
    };
    add_(batch, rows, state_of, arena);
  }
  [[gnu::flatten]] void save(const char* state, Bytes& out) const override {
    reinterpret_cast<const State*>(state)->save(out);
  }
  void merge(std::span<const char*> saved, Bytes& out) const override {
    Merged all;
    for (const char*& each : saved) all.merge(each);
    all.save(out);
  }
  [[gnu::flatten]] void results(std::span<const char*> saved, Field* out,
                                Arena& arena) const override {
    for (const char*& each : saved) {
      Merged one;
      one.merge(each);
      *out++ = one.result(spec_, arena);
    }
  }

 private:
  static_assert(std::is_trivially_copyable_v<State> && alignof(State) <= 8 &&
                sizeof(State) % 4 == 0);

  Aggregation spec_;
  Add add_;
};

template <typename State, typename Merged = State, typename Add>
std::unique_ptr<Accumulator> accumulate(const Aggregation& spec, Add add) {
  return std::make_unique<StateAccumulator<State, Merged, Add>>(spec, std::move(add));
}

}  // namespace mrclean
