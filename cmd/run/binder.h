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
  void add_step(std::unique_ptr<Step> step, bool needs_origins = true);
  void add_expansion(const std::function<std::unique_ptr<Step>(Carried)>& make);
  void order_by(std::vector<SortKey> keys);
  void gather(plan::Gathering gathering, bool needs_origins = false);
  void write(plan::Writing writing);
  plan::Nodes take_nodes() { return std::exchange(nodes_, {}); }

  // What the steps have found out about the job as a whole.
  bool aggregates = false;             // so a row of totals would be counted twice
  bool requires_same_columns = false;  // of all inputs
  bool writes_late_keys = true;        // those of JSON that the first rows lack
  std::vector<std::string> notes;      // on what was assumed of other files

 private:
  const ReadingOptions& reading_;
  const UserInput& input_;
  const Settings& settings_;
  SideFiles& side_files_;
  Schema schema_;
  plan::Nodes nodes_;
  uint32_t section_ = 0;
};

}  // namespace mrclean
