#pragma once

#include <optional>

#include "cmd/run/binder.h"
#include "core/output/output_layout.h"

namespace mrclean {

// How the user asked for the rows to be spread over the files of a folder.
class SplitOptions {
 public:
  void add_options(Options& options);

  bool splits() const { return split_by_ || partition_by_; }
  bool names_files_by_key() const { return split_by_.has_value(); }
  // Throws a usage error if the options do not go with each other, or with the output's name.
  void check(const Settings& settings) const;
  // Returns the slot of each row's key, if there is one. A partition's columns leave the schema.
  Slot bind(Binder& binder, OutputLayout& layout) const;

 private:
  Slot bind_partitions(Binder& binder, OutputLayout& layout) const;

  std::optional<Argument> split_by_;
  std::optional<Argument> partition_by_;
  bool updates_ = false;
};

}  // namespace mrclean
