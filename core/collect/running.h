#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/collect/aggregate.h"
#include "core/value/decimal_sum.h"

namespace mrclean {

// A missing key of JSON becomes a null when its value moves to another row or column.
inline Field absent_as_null(Field field) {
  field.kind = std::min(field.kind, FieldKind::null);
  return field;
}

// A function whose result for a row follows from that row and those before it: row_number(),
// running_sum(), previous() or fill_down(). The effect of a stretch of rows can be summed up
// without knowing the rows before it, so that workers can take stretches side by side.
class RunningFunction {
 public:
  using Method = AggregateFunction::Method;

  // What it knows of the rows so far.
  struct State {
    Number number;
    Field field{FieldKind::null};
    std::shared_ptr<const Bytes> own_text;  // keeps the field that skip() has left alive
  };

  // The effect of a stretch of rows. Its field is a view of one of them.
  struct Summary {
    uint64_t count = 0;  // of the rows that change the state
    Field field;
    DecimalSum sum;
  };

  static bool can_run(const Aggregation& spec) {
    return spec.function->is_running() && spec.function->method != Method::next;
  }
  explicit RunningFunction(const Aggregation& spec) : method_(spec.function->method), spec_(spec) {
    assert(can_run(spec));
  }

  Slot input() const { return spec_.input; }
  Slot result() const { return spec_.result; }
  // A function that takes fields gives fields. The others give numbers.
  bool takes_fields() const { return method_ == Method::previous || method_ == Method::fill_down; }
  bool takes_numbers() const { return method_ == Method::running_sum; }

  // These three take in a row, and return its result. A field must outlive the state.
  Field advance(State& state, Field field, bool is_null) const {
    const Field before = state.field;
    if (changes_state(is_null)) state.field = field;
    const bool gives_earlier = method_ == Method::previous || (is_null && before.size > 0);
    return gives_earlier ? before : field;
  }
  const Number& advance(State& state, const Number& term) const {
    if (term.null) return state.number;
    if (!add(state.number.value, term.value, state.number.value)) fail_too_long();
    state.number.null = false;
    return state.number;
  }
  static Number advance(State& state) {
    const Number next{{state.number.value.mantissa + 1, 0}, false};
    state.number = next;
    return next;
  }

  // These three add a row to a summary.
  void summarize(Summary& summary, Field field, bool is_null) const {
    if (!changes_state(is_null)) return;
    summary.field = field;
    ++summary.count;
  }
  static void summarize(Summary& summary, const Number& term) {
    if (term.null) return;
    summary.sum.add(term.value);
    ++summary.count;
  }
  static void summarize(Summary& summary) { ++summary.count; }

  // Moves the state past the summary's rows. It need not outlive those.
  void skip(State& state, const Summary& summary) const;

 private:
  bool changes_state(bool is_null) const { return method_ == Method::previous || !is_null; }
  [[noreturn]] void fail_too_long() const;

  Method method_;
  Aggregation spec_;
};

// The running functions of a window whose rows go through a sorter. A record holds their inputs one
// after another: a packed number, or a byte that is 1 for a null and then a packed field.
class PackedRunningFunctions {
 public:
  using States = std::vector<RunningFunction::State>;
  using Summaries = std::vector<RunningFunction::Summary>;

  void push_back(const Aggregation& spec) { functions_.emplace_back(spec); }
  size_t size() const { return functions_.size(); }

  // Packs the inputs of the rows of one batch.
  class Writer {
   public:
    Writer(const PackedRunningFunctions& functions, Batch& batch);
    size_t longest(Row row) const;
    char* pack(char* out, Row row) const;

   private:
    // One of the two columns is null.
    struct Input {
      const Number* numbers;
      const Field* fields;
      const Type* type;
    };
    std::vector<Input> inputs_;
  };

  // Takes in a row, whose packed inputs must outlive the states, and returns the end of those. The
  // results go in the batch's next row: fields in place, and numbers in `numbers`, which has
  // most_rows places for each function.
  const char* advance(const char* packed, States& states, Batch& batch,
                      std::span<Number> numbers) const;
  // Hands those numbers to the batch, before it is flushed.
  void set_numbers(Batch& batch, std::span<const Number> numbers) const;

  void summarize(const char* packed, Summaries& summaries) const;
  void skip(States& states, const Summaries& summaries) const;

 private:
  std::vector<RunningFunction> functions_;
};

}  // namespace mrclean
