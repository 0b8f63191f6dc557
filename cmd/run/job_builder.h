#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cmd/reading/user_input.h"
#include "cmd/run/writing.h"
#include "core/collect/collectors.h"

namespace mrclean {

// Puts a user's job together from steps and collectors. It sorts only when something must see the
// rows in order, and has them carry only what is needed later.
class JobBuilder {
 public:
  // The arguments must outlive it.
  JobBuilder(const ReadingOptions& reading, InputSet& inputs, const Settings& settings);

  const ReadingOptions& reading() const { return reading_; }
  const Settings& settings() const { return settings_; }
  const InputShape& input_shape() const { return input_->shape(); }
  Schema& schema() { return schema_; }
  FieldStyle field_style() const {
    return {reading_.field_style().trim, input_->dialect().text_kind()};
  }
  // What the ledger must know of the job so far.
  Plan outline() const;

  std::vector<std::string> notes;  // on what was assumed of other files

  // Where the next steps go. Call it before they look up their columns.
  std::vector<std::unique_ptr<Step>>& steps();

  // Has --rejects list the discards of later steps after those so far.
  void end_stage() {
    if (!settings_.rejects.empty() &&
        (job_.stages.size() == 1 || !job_.stages.back().steps.empty()))
      ended_stages_ = job_.stages.size();
  }

  // While the rows have the first input's columns, has any input with others refused.
  void require_same_columns() { requires_same_columns_ |= schema_.keeps_unknown(); }

  void sort(const std::vector<SortKey>& keys);
  // The rows' present order decides which are best.
  void keep_best(BestRows wanted);
  // Sets a column for each function, over the rows in their present order.
  void window(Slots keys, std::vector<Aggregation> functions);
  // Leaves the keys and the results as the only columns.
  void group(const std::vector<Column>& keys, std::vector<Aggregation> aggregations);

  // Each ends the job. With `part`, each value of that column gets a file.
  Job write(const WritingOptions& writing, Slot part) &&;
  Job end_in_profile(std::unique_ptr<Collector> profiler) &&;

 private:
  // Where the rows of a group begin, and how --rejects shows one.
  struct GroupRows {
    size_t stage;
    Slot raw;
    std::vector<Column> columns;
  };

  // A place between two steps.
  struct Point {
    size_t stage;
    size_t step;

    auto operator<=>(const Point&) const = default;
  };

  Job end_in(std::unique_ptr<Sink> sink, bool loses_unknown) &&;
  void new_origins();
  // Notes that the slots which are new have been written by now.
  void note_written();
  void collect(std::unique_ptr<Collector> collector);
  void add_implied_steps();
  void restore_order();

  const ReadingOptions& reading_;
  const Settings& settings_;
  std::unique_ptr<UserInput> input_;
  Schema schema_;
  Job job_;
  // The rows' order is by these keys and then by position, though they may not come so.
  std::vector<SortKey> order_;
  bool comes_by_position_ = true;
  bool aggregates_ = false;
  bool requires_same_columns_ = false;
  size_t ended_stages_ = 0;
  OriginSlots origins_;
  OriginSlots input_origins_;
  std::vector<GroupRows> groups_;
  std::vector<Point> written_at_;  // of each slot
};

// Calls `plan` with a builder, and again if the job turns out to name a cell of a first row that
// was not taken for the header. `reading` then says that it is.
Plan plan_job(ReadingOptions& reading, InputSet& inputs, const Settings& settings,
              const std::function<Plan(JobBuilder&)>& plan);

}  // namespace mrclean
