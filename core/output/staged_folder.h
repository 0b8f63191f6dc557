#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/output/folder_list.h"
#include "core/output/output_layout.h"
#include "core/output/renames.h"
#include "core/system/location.h"

namespace mrclean {

// An output folder that is built aside and then takes its target's place. Destroying it before
// publish() leaves the target as it was. One thread at a time.
//
// A file's name is its path from the folder, and may have slashes.
class StagedFolder {
 public:
  // Throws a usage error if the target may not be replaced.
  StagedFolder(Location target, OutputLayout layout, bool sync);

  const OutputLayout& layout() const { return layout_; }
  // Where to keep files that are not output. They go with the stage.
  const std::string& scratch() const { return stage_->path(); }
  // Unlike the rest, all threads may call this at once.
  File create(const std::string& name);
  // Moves in a file that another process wrote.
  void adopt(const std::string& file, const std::string& name);

  // Once all files are closed: writes the list, keeps the old permissions, and syncs.
  void finish();
  void publish();
  // After publish(): see Draft::note().
  const std::string& note() const { return note_; }

 private:
  std::string staged(std::string_view name) const { return inside(path_, name); }
  std::string published(std::string_view name) const { return inside(target_.path, name); }
  std::string shown(std::string_view name) const;

  // Building, in staged_folder.cpp.
  void make_folders_above(const std::string& name);
  File create_file(const std::string& name) const;
  Error twin_error(const std::string& folder, const std::string& name,
                   std::span<const std::string> others) const;
  void write_list(const std::string& path, std::span<const std::string> names) const;
  void sync_folders() const;
  FolderContents replaceable_contents(const std::string& folder) const;

  // Publishing, in staged_folder_publish.cpp.
  void carry_over(const std::string& name);
  bool swap_in(Renames& renames, std::span<const std::string> kept);
  void move_in(Renames& renames, const FolderContents& old,
               std::span<const std::string> kept) const;

  static std::string inside(const std::string& folder, std::string_view name);

  Location target_;
  OutputLayout layout_;
  bool in_place_ = false;
  bool sync_;
  std::unique_ptr<StagingArea> stage_;
  std::string path_;
  std::vector<std::string> names_;  // of this run's own files
  std::set<std::string> folders_;
  std::string note_;
};

// Says what became of the `old` files of the folder `name`, if the layout asks for that. Both lists
// are sorted. It advises --update only where the target `has_updates`.
std::string note_on_old_files(const OutputLayout& layout, std::span<const std::string> old,
                              std::span<const std::string> written, const std::string& name,
                              bool has_updates);

}  // namespace mrclean
