// How a staged folder takes its target's place. Where it can, it is swapped in by one rename, and
// an update first links the old files that stay into it. Elsewhere its files are moved one by one.

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <iterator>
#include <ranges>

#include "core/base/bytes.h"
#include "core/output/staged_folder.h"
#include "core/system/file_system.h"
#include "core/system/permissions.h"

namespace mrclean {
namespace {

using Names = std::vector<std::string>;

// These set operations take sorted names and return sorted names.
Names united(std::span<const std::string> a, std::span<const std::string> b) {
  Names both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

Names without(std::span<const std::string> all, std::span<const std::string> some) {
  Names rest;
  std::ranges::set_difference(all, some, std::back_inserter(rest));
  return rest;
}

Names folders_above_all(std::span<const std::string> files) {
  std::set<std::string> folders;
  for (const std::string& file : files) {
    std::ranges::move(folders_above(file), std::inserter(folders, folders.end()));
  }
  return {folders.begin(), folders.end()};
}

// A new list must still tell which of the files that an update keeps have been edited.
void keep_edit_marks(const ListTime& listed, const std::string& folder,
                     std::span<const std::string> kept, std::span<const std::string> edited) {
  for (const std::string& name : kept) {
    const std::string path = folder + '/' + name;
    if (std::ranges::binary_search(edited, name)) {
      listed.mark_edited(path);
    } else {
      listed.mark_unedited(path);
    }
  }
}

// The copy gets the original's times too, which tell later tools that it is not new.
void copy_file(const File& from, File& to) {
  constexpr size_t block_size = size_t{256} << 10;
  Bytes block;
  block.resize(block_size);
  uint64_t offset = 0;
  while (const size_t size = from.read_at(block.data(), block.size(), offset)) {
    to.write(block.view().substr(0, size));
    offset += size;
  }
  const struct stat status = from.status();
  futimens(to.descriptor(), std::array{status.st_atim, status.st_mtim}.data());
}

}  // namespace

std::string note_on_old_files(const OutputLayout& layout, std::span<const std::string> old,
                              std::span<const std::string> written, const std::string& name,
                              bool can_update) {
  if (layout.old_files == OldFiles::removed) return {};
  const size_t others = without(old, written).size();
  if (others == 0) return {};
  const std::string count = message("{} of the {} {} that {} held", others, old.size(),
                                    old.size() == 1 ? "file" : "files", name);
  if (layout.old_files == OldFiles::kept) return "kept " + count;
  const bool could_update = can_update && std::ranges::all_of(old, [&](const std::string& file) {
                              return layout.has_place_for(file);
                            });
  return fmt::format("removed {}{}", count,
                     could_update ? "; --update keeps the files of keys that a run lacks" : "");
}

void StagedFolder::publish() {
  assert(std::ranges::is_sorted(names_));  // finish() comes first
  {
    const HoldSignals hold;
    // A folder that is filled in place has only one run at a time.
    std::optional<PublishLock> lock;
    if (!in_place_) lock.emplace(target_.parent(), target_.last_part(), target_.name);
    Renames renames(*stage_, target_.name);
    const bool was_vacant = !status_of(target_.path) && renames.place_folder(path_, target_.path);
    if (was_vacant) {
      if (sync_) renames.sync(target_.parent());
    } else {
      // The user or another run may have put something there since this run began.
      const OldOutput old = replaceable_contents(target_.path);
      const Names kept = layout_.old_files == OldFiles::kept ? without(old.files, names_) : Names();
      note_ = note_on_old_files(layout_, old.files, names_, target_.name, /*can_update=*/true);
      const bool was_swapped = !in_place_ && swap_in(renames, old, kept);
      if (!was_swapped) move_in(renames, old, kept);
    }
    renames.commit();
  }
  stage_.reset();
}

// Gives the new folder an old file, which also stays where it is.
void StagedFolder::carry_over(const std::string& name) {
  make_folders_above(name);
  if (file_system().link(published(name), staged(name)) == 0) return;
  // The file system has no hard links, or allows none to another user's file.
  File copy = create_file(name);
  copy_file(File::open(published(name), O_RDONLY, shown(name)), copy);
  keep_permissions(published(name), copy);
  copy.sync();
  copy.close();
}

// Returns false if the file system cannot swap two folders.
bool StagedFolder::swap_in(Renames& renames, const OldOutput& old,
                           std::span<const std::string> kept) {
  if (!kept.empty()) {
    for (const std::string& name : kept) carry_over(name);
    const ListTime listed = write_list(staged(FolderList::file_name), united(names_, kept));
    keep_edit_marks(listed, path_, kept, old.edited_files);
    sync_folders();
  }
  if (!renames.exchange(path_, target_.path)) return false;
  // The old folder now lies in the stage. The user may have changed it even since the last check.
  replaceable_contents(path_);
  if (sync_) renames.sync(target_.parent());
  return true;
}

// The list names both the old files and the new while they are mixed, so a kill leaves a folder
// that the next run replaces.
void StagedFolder::move_in(Renames& renames, const OldOutput& old,
                           std::span<const std::string> kept) const {
  const Names files = united(names_, kept);
  const Names folders = folders_above_all(files);
  const auto replace_list = [&](std::span<const std::string> names) {
    const std::string list = inside(stage_->path(), "list");
    const ListTime listed = write_list(list, names);
    keep_edit_marks(listed, target_.path, old.files, old.edited_files);
    renames.replace(list, published(FolderList::file_name));
    if (sync_) renames.sync(target_.path);
  };

  // A folder that has lost its files is on no list, so those go while the old list stands.
  const Names empty_folders = without(old.folders, folders_above_all(old.files));
  for (const std::string& folder : empty_folders | std::views::reverse) {
    renames.remove_folder(published(folder));
  }
  replace_list(united(old.files, names_));

  // Stale files go first, since one may bear a new file's name where case is ignored.
  for (const std::string& name : without(old.files, files)) renames.retire(published(name));
  const Names old_folders = without(old.folders, empty_folders);
  const Names stale_folders = without(old_folders, folders);
  for (const std::string& folder : stale_folders | std::views::reverse) {
    renames.remove_folder(published(folder));
  }

  for (const std::string& folder : without(folders, old_folders)) {
    if (!renames.make_folder(published(folder))) {
      throw name_clash_error(target_.path, folder, folders_above_all(kept));
    }
  }
  for (const std::string& name : names_) {
    const bool is_new = !std::ranges::binary_search(old.files, name);
    if (is_new && status_of(published(name))) throw name_clash_error(target_.path, name, kept);
    renames.replace(staged(name), published(name));
  }
  if (sync_) {
    for (const std::string& folder : folders) renames.sync(published(folder));
  }
  replace_list(files);
}

}  // namespace mrclean
