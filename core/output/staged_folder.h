#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/output/folder_list.h"
#include "core/output/list_time.h"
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
  // Creates one of the output's files. Unlike the other members, all threads may call this at once.
  File create(const std::string& name);
  // Moves in a file that another process wrote.
  void adopt(const std::string& file, const std::string& name);

  // Writes the list, keeps the old permissions, and syncs. All files must have been closed.
  void finish();
  void publish();
  // What the summary should say of the files that publish() found there, if anything.
  const std::string& note() const { return note_; }

 private:
  // What the output of an earlier run holds.
  struct OldOutput : FolderContents {
    std::vector<std::string> edited_files;  // sorted
  };

  // A file's path in the stage, its path in the target, and how messages call it.
  std::string staged(std::string_view name) const { return inside(path_, name); }
  std::string published(std::string_view name) const { return inside(target_.path, name); }
  std::string shown(std::string_view name) const;

  // Building, in staged_folder.cpp.
  void make_folders_above(const std::string& name);
  File create_file(const std::string& name) const;
  Error name_clash_error(const std::string& folder, const std::string& name,
                         std::span<const std::string> others) const;
  ListTime write_list(const std::string& path, std::span<const std::string> names) const;
  void sync_folders() const;
  OldOutput replaceable_contents(const std::string& folder) const;
  void check_update(const std::string& folder, const OldOutput& old) const;

  // Publishing, in staged_folder_publish.cpp.
  void carry_over(const std::string& name);
  bool swap_in(Renames& renames, const OldOutput& old, std::span<const std::string> kept);
  void move_in(Renames& renames, const OldOutput& old, std::span<const std::string> kept) const;

  static std::string inside(const std::string& folder, std::string_view name);

  Location target_;
  OutputLayout layout_;
  bool in_place_ = false;  // the target cannot be swapped, so the stage lies inside it
  bool sync_;
  std::unique_ptr<StagingArea> stage_;
  std::string path_;                // of the new folder, in the stage
  std::vector<std::string> names_;  // of this run's own files
  std::set<std::string> folders_;
  std::string note_;
};

// Says what became of the `old` files of the folder `name`, if the layout asks for that. Both lists
// are sorted. It advises --update only if `can_update` says that the target allows it.
std::string note_on_old_files(const OutputLayout& layout, std::span<const std::string> old,
                              std::span<const std::string> written, const std::string& name,
                              bool can_update);

}  // namespace mrclean
