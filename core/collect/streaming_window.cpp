#include "core/collect/streaming_window.h"

#include <algorithm>
#include <vector>

#include "core/collect/running.h"
#include "core/engine/scan_step.h"

// A worker copies the live rows of each batch to an arena, column by column, and sums up what they
// do to each function. Most text stays where it is, in the chunk. In the chunk's turn, the worker
// takes the functions' states and leaves those for the next chunk. It then computes the results as
// it sends the rows on.
namespace mrclean {
namespace {

using State = RunningFunction::State;
using Summary = RunningFunction::Summary;

// What all workers share. The states belong to the worker whose turn it is.
struct SharedWindow {
  std::vector<RunningFunction> functions;
  Carried carried;
  std::vector<State> states;
};

// One function's input in some rows. A column that the function does not take is null.
struct HeldInput {
  const Field* fields = nullptr;
  const Number* numbers = nullptr;
};

// The live rows of one batch. All of it lives in the lane's arena.
struct HeldBatch {
  std::span<Position> positions;
  std::span<Batch::Record> records;
  std::span<const Field*> columns;  // for each carried slot
  std::span<HeldInput> inputs;      // for each function
  size_t longest_inputs = 0;        // the sum of the longest field of each input
};

class WindowLane final : public ScanStep::Lane {
 public:
  explicit WindowLane(SharedWindow& window) : window_(window), functions_(window.functions) {}

  void clear() override {
    batches_.clear();
    arena_.clear();
    summaries_.assign(functions_.size(), {});
  }

  void hold(Batch& batch, std::string_view lasting) override {
    lasting_ = lasting;
    const Slots& carried = *window_.carried;
    HeldBatch& held = batches_.emplace_back();
    hold_places(batch, held);
    held.columns = arena_.array<const Field*>(carried.size());
    for (size_t i = 0; i < carried.size(); ++i)
      held.columns[i] = hold_fields(batch, carried[i]).data();
    held.inputs = arena_.array<HeldInput>(functions_.size());
    for (size_t i = 0; i < functions_.size(); ++i) hold_input(batch, i, held);
  }

  size_t footprint() const override { return arena_.footprint(); }

  void carry_over() override {
    states_ = window_.states;
    for (size_t i = 0; i < functions_.size(); ++i)
      functions_[i].skip(window_.states[i], summaries_[i]);
  }

  void emit(Downstream& next) override {
    Batch& out = next.spare_batch();
    out.clear();  // a failed chunk leaves its rows behind
    for (const HeldBatch& held : batches_) {
      const size_t most = rows_at_once(held);
      for (size_t first = 0; first < held.positions.size(); first += most) {
        fill(out, held, first, std::min(most, held.positions.size() - first));
        out.seal();
        next.push(out);
        out.clear();
      }
    }
  }

 private:
  // Returns the text's address if that lasts, and otherwise the address of a copy.
  const char* hold_text(std::string_view text) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(lasting_.data());
    if (offset < lasting_.size()) return text.data();
    return arena_.keep(copy_padded(arena_.room(text.size()), text)).data();
  }

  void hold_places(const Batch& batch, HeldBatch& held) {
    const Rows rows = batch.rows();
    held.positions = arena_.array<Position>(rows.size());
    held.records = arena_.array<Batch::Record>(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const Batch::Record& record = batch.record(rows[i]);
      held.positions[i] = batch.position(rows[i]);
      held.records[i] = {hold_text(record.raw()), record.size, record.line};
    }
  }

  std::span<Field> hold_fields(Batch& batch, Slot slot) {
    const Rows rows = batch.rows();
    const Field* column = batch.text(slot);
    const std::span<Field> fields = arena_.array<Field>(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const Field field = column[rows[i]];
      fields[i] = Field({hold_text(field.text()), field.size}, field.kind);
    }
    return fields;
  }

  // Adds the rows to the function's summary too.
  void hold_input(Batch& batch, size_t index, HeldBatch& held) {
    const RunningFunction& function = functions_[index];
    Summary& summary = summaries_[index];
    const Rows rows = batch.rows();
    held.inputs[index] = {};
    if (function.takes_fields()) {
      const Type& type = batch.type(function.input());
      const std::span<Field> fields = hold_fields(batch, function.input());
      uint32_t longest = 0;
      for (Field& field : fields) {
        field = absent_as_null(field);
        longest = std::max(longest, field.size);
        function.summarize(summary, field, type.is_null(field));
      }
      held.inputs[index].fields = fields.data();
      held.longest_inputs += longest;
    } else if (function.takes_numbers()) {
      const Number* column = batch.read<Number>(function.input());
      const std::span<Number> numbers = arena_.array<Number>(rows.size());
      for (size_t i = 0; i < rows.size(); ++i) {
        numbers[i] = column[rows[i]];
        RunningFunction::summarize(summary, numbers[i]);
      }
      held.inputs[index].numbers = numbers.data();
    } else {
      summary.count += rows.size();
    }
  }

  // fill_down() may give one long text to many rows, and what later steps make of it is their own.
  size_t rows_at_once(const HeldBatch& held) const {
    constexpr size_t most_added_bytes = size_t{256} << 10;
    size_t added = held.longest_inputs;
    for (const State& state : states_) added += state.field.size;
    return 1 + most_added_bytes / (added + 1);
  }

  // Gives an empty batch `count` of the held rows, from `first` on.
  void fill(Batch& out, const HeldBatch& held, size_t first, size_t count) {
    assert(out.size() == 0 && count <= out.room());
    const Slots& carried = *window_.carried;
    for (size_t i = 0; i < carried.size(); ++i)
      std::copy_n(held.columns[i] + first, count, out.column(carried[i]));
    for (size_t i = 0; i < functions_.size(); ++i) {
      const RunningFunction& function = functions_[i];
      if (function.takes_fields()) {
        write_fields(function, {held.inputs[i].fields + first, count}, states_[i], out);
      } else if (function.takes_numbers()) {
        write_sums(function, {held.inputs[i].numbers + first, count}, states_[i], out);
      } else {
        write_row_numbers(function, count, states_[i], out);
      }
    }
    for (size_t i = first; i < first + count; ++i) out.add_row(held.positions[i], held.records[i]);
  }

  static void write_fields(const RunningFunction& function, std::span<const Field> inputs,
                           State& state, Batch& out) {
    const Type& type = out.type(function.input());
    Field* results = out.column(function.result());
    for (size_t i = 0; i < inputs.size(); ++i)
      results[i] = function.advance(state, inputs[i], type.is_null(inputs[i]));
  }

  static void write_sums(const RunningFunction& function, std::span<const Number> terms,
                         State& state, Batch& out) {
    const std::span<Number> sums = out.arena().array<Number>(terms.size());
    for (size_t i = 0; i < terms.size(); ++i) sums[i] = function.advance(state, terms[i]);
    out.set_values<Number>(function.result(), sums.data());
  }

  static void write_row_numbers(const RunningFunction& function, size_t count, State& state,
                                Batch& out) {
    const std::span<Number> numbers = out.arena().array<Number>(count);
    for (Number& number : numbers) number = RunningFunction::advance(state);
    out.set_values<Number>(function.result(), numbers.data());
  }

  SharedWindow& window_;
  std::span<const RunningFunction> functions_;
  std::string_view lasting_;
  Arena arena_;
  std::vector<HeldBatch> batches_;
  std::vector<Summary> summaries_;  // of the held rows
  std::vector<State> states_;       // before the next row that is sent on
};

class StreamingWindow final : public ScanStep {
 public:
  StreamingWindow(std::span<const Aggregation> functions, Carried carried)
      : window_{.functions{functions.begin(), functions.end()},
                .carried = std::move(carried),
                .states = std::vector<State>(functions.size())} {}

  std::unique_ptr<Lane> make_lane() override { return std::make_unique<WindowLane>(window_); }

 private:
  SharedWindow window_;
};

}  // namespace

bool can_stream(std::span<const Aggregation> functions) {
  return std::ranges::all_of(functions, RunningFunction::can_run);
}

std::unique_ptr<Step> make_streaming_window(std::span<const Aggregation> functions,
                                            Carried carried) {
  return std::make_unique<StreamingWindow>(functions, std::move(carried));
}

}  // namespace mrclean
