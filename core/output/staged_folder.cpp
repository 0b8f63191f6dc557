#include "core/output/staged_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iterator>

#include "core/output/folder_list.h"
#include "core/system/file_system.h"
#include "core/system/permissions.h"

namespace mrclean {
namespace {

// Past this many files, syncing their whole file system once is far quicker than syncing each.
constexpr size_t most_single_syncs = 100;

// A stage inside its target folder needs no name to tell whose it is.
constexpr std::string_view inner_stage;

std::string inside(const std::string& folder, std::string_view name) {
  return fmt::format("{}/{}", folder, name);
}

bool can_write(const std::string& folder) {
  return faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0;
}

// Swapping the current folder would strand the user's shell in the old one.
bool can_swap(const Location& folder) {
  const auto own = status_of(folder.path);
  const auto current = status_of(".");
  const auto parent = status_of(folder.parent());
  return own && parent && !(current && FileId(*current) == FileId(*own)) &&
         own->st_dev == parent->st_dev && !is_mount_point(folder.path) &&
         can_write(folder.parent());
}

bool is_regular_file(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

StagedFolder::StagedFolder(Location target, bool sync) : target_(std::move(target)), sync_(sync) {
  const bool exists = target_.kind == Location::Kind::folder;
  if (!exists && target_.kind != Location::Kind::absent) {
    throw usage_error("{} is a file, but this output is a folder of files; choose another name",
                      target_.name);
  }
  if (exists && !can_write(target_.path)) throw file_error("write", target_.name, errno);
  StagingArea::clear_abandoned(target_.parent(), target_.last_part());
  StagingArea::clear_abandoned(target_.path, inner_stage);

  in_place_ = exists && !can_swap(target_);
  stage_ = in_place_
               ? std::make_unique<StagingArea>(target_.path, inner_stage, target_.name)
               : std::make_unique<StagingArea>(target_.parent(), target_.last_part(), target_.name);
  // Only now, so that of two runs in one folder the later is sure to see the other's stage.
  if (exists && !replaceable_files(target_.path).empty()) sync_ = true;

  const HoldSignals hold;
  path_ = inside(stage_->path(), "new");
  if (file_system().mkdir(path_, 0777) != 0) throw file_error("write", target_.name, errno);
  // Early, because new files inherit from their folder.
  if (!in_place_) keep_permissions(target_.path, File::open(path_, O_RDONLY, target_.name));
}

File StagedFolder::create(const std::string& name) {
  const HoldSignals hold;  // which also keeps other threads out
  const int descriptor = file_system().open(inside(path_, name), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (const int code = errno; descriptor < 0) {
    if (code != EEXIST) throw file_error("create", shown(name), code);
    const std::string twin = name_of_twin(name);
    throw failure(
        "{} and {} would be one file, as this file system does not tell their names apart; "
        "write to one that heeds case, or spell the keys alike",
        std::min(twin, shown(name)), std::max(twin, shown(name)));
  }
  File file(descriptor, shown(name));
  add(name);
  return file;
}

void StagedFolder::finish() {
  std::ranges::sort(names_);
  write_list(inside(path_, FolderList::file_name), names_);

  const bool replacing = target_.kind == Location::Kind::folder;
  const bool sync_each = sync_ && names_.size() <= most_single_syncs;
  if (replacing || sync_each) {
    for (const std::string& name : names_) {
      const HoldSignals hold;
      File file = File::open(inside(path_, name), O_RDONLY, shown(name));
      keep_permissions(inside(target_.path, name), file);
      if (sync_each) file.sync();
    }
  }
  if (!sync_) return;
  File folder = [&] {
    const HoldSignals hold;
    return File::open(path_, O_RDONLY, target_.name);
  }();
  if (!sync_each && file_system().sync_file_system(folder.descriptor()) != 0) {
    throw file_error("sync", target_.name, errno);
  }
  folder.sync();
}

void StagedFolder::publish() {
  {
    Renames renames(*stage_, target_.name);
    if (in_place_ || !swap_in(renames)) move_in(renames);
    renames.commit();
  }
  stage_.reset();
}

std::string StagedFolder::shown(const std::string& name) const {
  return target_.name.ends_with('/') ? target_.name + name : inside(target_.name, name);
}

// The earlier file that the file system takes `name` for.
std::string StagedFolder::name_of_twin(const std::string& name) const {
  const auto id_of = [&](const std::string& file) {
    return FileId(File::open(inside(path_, file), O_RDONLY, shown(file)).status());
  };
  const auto twin = std::ranges::find(names_, id_of(name), id_of);
  return twin == names_.end() ? "another key's file" : shown(*twin);
}

void StagedFolder::write_list(const std::string& path, std::span<const std::string> names) const {
  const HoldSignals hold;
  File list =
      File::open(path, O_WRONLY | O_CREAT | O_EXCL, shown(std::string(FolderList::file_name)));
  list.write(FolderList::text_for(names));
  if (sync_) list.sync();
  list.close();
}

// The data files of an old output, sorted. Throws if `folder` holds anything else.
std::vector<std::string> StagedFolder::replaceable_files(const std::string& folder) const {
  std::vector<std::string> names = list_folder(folder, target_.name);
  std::erase_if(names,
                [&](const std::string& name) { return inside(folder, name) == stage_->path(); });
  std::ranges::sort(names);
  const FolderList list(folder, target_.name);
  for (const std::string& name : names) {
    if (StagingArea::is_named_for(name, inner_stage)) {
      throw usage_error("another run is writing to {}; wait for it, or choose another folder",
                        target_.name);
    }
    if (!list.names(name) || !is_regular_file(inside(folder, name))) {
      throw foreign_file_error(target_.name, name);
    }
  }
  std::erase(names, FolderList::file_name);
  return names;
}

bool StagedFolder::swap_in(Renames& renames) const {
  if (status_of(target_.path) || !renames.place_folder(path_, target_.path)) {
    // The user may have put something there during the run, or even between these two looks.
    replaceable_files(target_.path);
    if (!renames.exchange(path_, target_.path)) return false;
    replaceable_files(path_);
  }
  if (sync_) renames.sync(target_.parent());
  return true;
}

// The list names both the old files and the new while they are mixed, so a kill leaves a folder
// that the next run replaces.
void StagedFolder::move_in(Renames& renames) const {
  const std::vector<std::string> old = replaceable_files(target_.path);
  std::vector<std::string> both;
  std::ranges::set_union(old, names_, std::back_inserter(both));
  const std::string mixed_list = inside(stage_->path(), "mixed");
  const std::string list = inside(target_.path, FolderList::file_name);
  write_list(mixed_list, both);
  renames.replace(mixed_list, list);
  if (sync_) renames.sync(target_.path);

  // Stale files go first: where case is ignored, one may bear a new file's name.
  for (const std::string& name : old) {
    if (!std::ranges::binary_search(names_, name)) renames.retire(inside(target_.path, name));
  }
  for (const std::string& name : names_) {
    renames.replace(inside(path_, name), inside(target_.path, name));
  }
  renames.replace(inside(path_, FolderList::file_name), list);
  if (sync_) renames.sync(target_.path);
}

}  // namespace mrclean
