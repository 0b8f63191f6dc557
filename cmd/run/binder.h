#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cmd/reading/user_input.h"
#include "cmd/run/operation.h"
#include "cmd/run/side_files.h"
#include "core/plan/node.h"

namespace mrclean {

// What an operation is bound in: the columns that the steps before it have left, and the nodes so
// far. A node reads the slots that were used, and writes those that were made, since the last one.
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

  void bind(const Operation& operation);

  // Fills in the node's slots and its section. The members that follow are short for it.
  void add(plan::Node node);
  void add_key_guards();
  void add_step(std::unique_ptr<Step> step, bool needs_origins = true);
  void add_expansion(const std::function<std::unique_ptr<Step>(Carried)>& make);
  void order_by(std::vector<SortKey> keys);
  void gather(plan::Gathering gathering, bool needs_origins = false);
  void write(plan::Writing writing);
  // Says that the rows after the last node stand for no record, and have these columns.
  void begin_new_rows(const std::vector<Column>& columns);
  // Whether a node so far reads the slot, or a place within it.
  bool is_read(Slot slot) const;

  // What must be read before the nodes so far can be lowered.
  struct AwaitedTable {
    JoinedTable* table;
    std::function<void(const Binder&)> before_reading;
  };
  void await_table(AwaitedTable table) { tables_.push_back(std::move(table)); }
  std::vector<AwaitedTable> take_tables() { return std::exchange(tables_, {}); }
  bool awaits_tables() const { return !tables_.empty(); }
  // For an operation whose columns are known only once the last node has gathered its rows.
  using Rest = std::function<void(Binder&)>;
  void await_rows(Rest bind_rest) { rest_ = std::move(bind_rest); }
  Rest take_rest() { return std::exchange(rest_, nullptr); }
  bool awaits_rows() const { return rest_ != nullptr; }

  plan::Nodes take_nodes() { return std::exchange(nodes_, {}); }

  // What the steps have found out about the job as a whole.
  bool aggregates = false;             // so a row of totals would be counted twice
  bool requires_same_columns = false;  // of all inputs
  bool writes_late_keys = true;        // those of JSON that the first rows lack
  std::vector<std::string> notes;      // for the summary

 private:
  const ReadingOptions& reading_;
  const UserInput& input_;
  const Settings& settings_;
  SideFiles& side_files_;
  Schema schema_;
  plan::Nodes nodes_;
  uint32_t section_ = 0;
  std::vector<bool> is_read_;  // by slot
  std::vector<AwaitedTable> tables_;
  Rest rest_;
};

}  // namespace mrclean
