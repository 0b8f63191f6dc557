#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/output/renames.h"
#include "core/system/location.h"

namespace mrclean {

class Renames;

// An output folder that is built aside and then takes its target's place. Destroying it before
// publish() leaves the target as it was. One thread at a time.
class StagedFolder {
 public:
  // Throws a usage error if the target may not be replaced.
  StagedFolder(Location target, bool sync);

  // Where the new files go. Each must come from create(), or be named to add().
  const std::string& path() const { return path_; }
  // Where to keep files that are not output. They go with the stage.
  const std::string& scratch() const { return stage_->path(); }
  // Unlike the rest, all threads may call this at once.
  File create(const std::string& name);
  // For a file that another process wrote.
  void add(std::string name) { names_.push_back(std::move(name)); }

  // Once all files are closed: writes the list, keeps the old permissions, and syncs.
  void finish();
  void publish();

 private:
  std::string shown(const std::string& name) const;
  std::string name_of_twin(const std::string& name) const;
  void write_list(const std::string& path, std::span<const std::string> names) const;
  std::vector<std::string> replaceable_files(const std::string& folder) const;
  bool swap_in(Renames& renames) const;
  void move_in(Renames& renames) const;

  Location target_;
  bool in_place_ = false;
  bool sync_;
  std::unique_ptr<StagingArea> stage_;
  std::string path_;
  std::vector<std::string> names_;
};

}  // namespace mrclean
