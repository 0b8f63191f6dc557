#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cmd/reading/user_input.h"
#include "cmd/run/date_sources.h"
#include "cmd/run/operation.h"
#include "cmd/run/side_files.h"
#include "core/plan/node.h"

namespace mrclean {

// The state in which operations are bound, one after another: the columns that the steps so far
// have left, and the plan's nodes. An operation looks up names and makes slots in the schema, and
// then adds a node. That node reads each slot that was used, and writes each that was made, since
// the node before it.
class Binder {
 public:
  // The arguments must outlive it.
  Binder(const ReadingOptions& reading, const UserInput& input, const Settings& settings,
         SideFiles& side_files);

  const ReadingOptions& reading() const { return reading_; }
  const Settings& settings() const { return settings_; }
  SideFiles& side_files() { return side_files_; }
  const InputShape& input_shape() const { return input_.shape(); }
  FieldStyle field_style() const;
  Schema& schema() { return schema_; }
  DateSources& date_sources() { return date_sources_; }

  void bind(const Operation& operation);

  // Fills in the node's slots and its section, and appends it to the plan.
  void add(plan::Node node);
  // Each of these calls add() with one kind of node.
  void add_step(std::unique_ptr<Step> step, bool needs_origins = true);
  void add_expansion(const std::function<std::unique_ptr<Step>(Carried)>& make);
  void order_by(std::vector<SortKey> keys);
  void gather(plan::Gathering gathering, bool needs_origins = false);
  void write(plan::Writing writing);

  // For a step that takes the column's null words for nulls. If the column holds codes of two
  // letters, this adds a step that makes the run stop at an NA, which may be Namibia.
  void guard_codes(const Column& column);
  // Says that the rows after the last node stand for no record, and have these columns.
  void begin_new_rows(const std::vector<Column>& columns);
  // Whether a node so far reads the slot, or a place within it.
  bool is_read(Slot slot) const;

  // A table that must be read before the nodes so far can be lowered.
  struct AwaitedTable {
    JoinedTable* table;
    std::function<void(const Binder&)> before_reading;
  };
  void await_table(AwaitedTable table) { tables_.push_back(std::move(table)); }
  std::vector<AwaitedTable> take_tables() { return std::exchange(tables_, {}); }
  bool awaits_tables() const { return !tables_.empty(); }

  // Binds the rest of an operation whose columns are known only once the last node has gathered its
  // rows, as those of a pivot are.
  using Continuation = std::function<void(Binder&)>;
  void await_rows(Continuation bind_rest) { continuation_ = std::move(bind_rest); }
  Continuation take_continuation() { return std::exchange(continuation_, nullptr); }
  bool awaits_rows() const { return continuation_ != nullptr; }

  plan::Nodes take_nodes() { return std::exchange(nodes_, {}); }

  // What the steps have found out about the job as a whole.
  bool aggregates = false;             // so a row of totals would be counted twice
  bool requires_same_columns = false;  // of all inputs
  bool writes_late_keys = true;        // the keys of JSON that the first rows lack
  std::vector<std::string> notes;      // for the summary

 private:
  void add_key_guards();

  const ReadingOptions& reading_;
  const UserInput& input_;
  const Settings& settings_;
  SideFiles& side_files_;
  Schema schema_;
  plan::Nodes nodes_;
  uint32_t section_ = 0;       // how many nodes so far have gathered or ordered the rows
  std::vector<bool> is_read_;  // by slot
  std::vector<AwaitedTable> tables_;
  Continuation continuation_;
  DateSources date_sources_;
};

}  // namespace mrclean
