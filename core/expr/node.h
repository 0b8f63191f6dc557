#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/data/batch.h"

// A compiled expression is a tree of nodes. Each gives a Field, a Number, a Time or a bool for
// every row that it is asked about.
namespace mrclean::expr {

// One expression's pass over one batch.
class Evaluation {
 public:
  explicit Evaluation(Batch& of_batch) : batch(of_batch) {}

  // Returns room for a value of each row.
  template <typename T>
  T* scratch() {
    return batch.arena().array<T>(batch.size()).data();
  }

  // A row's first rejection counts. The row goes on with a null, until the step discards it.
  [[gnu::noinline]] void reject(Row row, Verdict verdict) {
    assert(row < batch.size());
    if (verdicts_ == nullptr) {
      verdicts_ = scratch<Verdict>();
      std::fill_n(verdicts_, batch.size(), Verdict{});
    }
    if (verdicts_[row].reason == Reason::none) verdicts_[row] = verdict;
  }

  // Returns the verdict on each row, or null if no row is rejected.
  const Verdict* verdicts() const { return verdicts_; }

  // Discards the rejected rows, and those of the others that `judge` gives a reason for.
  template <typename Judge>
  void sift(Judge judge) {
    if (verdicts_ == nullptr) return batch.sift(judge);
    batch.sift([&](Row row) {
      return verdicts_[row].reason == Reason::none ? judge(row) : verdicts_[row];
    });
  }
  void discard_rejected() {
    if (verdicts_ != nullptr) batch.sift([&](Row row) { return verdicts_[row]; });
  }

  Batch& batch;

 private:
  Verdict* verdicts_ = nullptr;  // until a row is rejected
};

// A value for each row that was asked about, or one for all. Lives until the batch is cleared.
template <typename T>
class Values {
 public:
  static Values by_row(const T* values) { return {values, ~Row{0}}; }
  static Values all(const T& value) { return {&value, 0}; }
  const T& operator[](Row row) const { return values_[row & mask_]; }
  // Returns the values as an array that is indexed by Row.
  const T* each(Evaluation& pass) const {
    if (mask_ != 0) return values_;
    T* copies = pass.scratch<T>();
    std::fill_n(copies, pass.batch.size(), *values_);
    return copies;
  }

 private:
  Values(const T* values, Row mask) : values_(values), mask_(mask) {}

  const T* values_;
  Row mask_;  // 0 if one value stands for all, so that indexing needs no branch
};

// All workers evaluate one node at once.
template <typename T>
class Node {
 public:
  virtual ~Node() = default;
  virtual Values<T> evaluate(Evaluation& pass, Rows rows) const = 0;
};

template <typename T>
using NodePtr = std::unique_ptr<const Node<T>>;

template <typename T>
class Constant final : public Node<T> {
 public:
  explicit Constant(const T& value) : value_(value) {}
  Values<T> evaluate(Evaluation& /*pass*/, Rows /*rows*/) const override {
    return Values<T>::all(value_);
  }

 private:
  T value_;
};

template <typename T>
NodePtr<T> constant(const T& value) {
  return std::make_unique<Constant<T>>(value);
}

// The row that a function is working on.
struct RowContext {
  Evaluation& pass;
  Row row;

  Arena& arena() const { return pass.batch.arena(); }
  void reject(Reason reason, Slot blamed = no_slot) const { pass.reject(row, {reason, blamed}); }
};

template <typename Out, typename Function, typename... In>
class PerRow final : public Node<Out> {
 public:
  explicit PerRow(Function function, NodePtr<In>... inputs)
      : function_(std::move(function)), inputs_(std::move(inputs)...) {}

  [[gnu::flatten]] Values<Out> evaluate(Evaluation& pass, Rows rows) const override {
    const auto evaluate_inputs = [&](const NodePtr<In>&... inputs) {
      return std::tuple{inputs->evaluate(pass, rows)...};  // braces go from left to right
    };
    const auto compute = [&](Values<In>... values) {
      Out* out = pass.scratch<Out>();
      for (const Row row : rows)
        new (out + row) Out(function_(RowContext{pass, row}, values[row]...));
      return Values<Out>::by_row(out);
    };
    return std::apply(compute, std::apply(evaluate_inputs, inputs_));
  }

 private:
  Function function_;
  std::tuple<NodePtr<In>...> inputs_;
};

// Returns a node that calls `function` with the RowContext and the inputs' values of each row.
template <typename Function, typename... In>
auto per_row(Function function, NodePtr<In>... inputs) {
  using Out = std::invoke_result_t<const Function&, RowContext, const In&...>;
  return NodePtr<Out>(
      std::make_unique<PerRow<Out, Function, In...>>(std::move(function), std::move(inputs)...));
}

// This overload takes a named function as a template argument, so that the call can be inlined.
template <auto function, typename... In>
auto per_row(NodePtr<In>... inputs) {
  return per_row(
      [](RowContext context, const In&... values) { return function(context, values...); },
      std::move(inputs)...);
}

}  // namespace mrclean::expr
