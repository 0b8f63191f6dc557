#include "core/output/staged_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/system/file_system.h"
#include "core/system/permissions.h"

namespace mrclean {
namespace {

// Past this many files, syncing their whole file system once is far quicker than syncing each.
constexpr size_t most_single_syncs = 100;

// A stage inside its target folder needs no name to tell whose it is.
constexpr std::string_view inner_stage;

bool can_write(const std::string& folder) {
  return faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0;
}

bool holds_current_folder(const std::string& folder, const struct stat& status) {
  const std::optional<struct stat> current = status_of(".");
  return (current && FileId(*current) == FileId(status)) ||
         real_path(".").starts_with(real_path(folder) + '/');
}

// Swapping the current folder would strand the user's shell in the old one.
bool can_swap(const Location& folder) {
  const auto own = status_of(folder.path);
  const auto parent = status_of(folder.parent());
  return own && parent && !holds_current_folder(folder.path, *own) &&
         own->st_dev == parent->st_dev && !is_mount_point(folder.path) &&
         can_write(folder.parent());
}

// A link or a mount leads out of the folder, so it is never taken for mrclean's own.
FolderEntry::Kind kind_of(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return FolderEntry::Kind::other;
  if (S_ISREG(status.st_mode)) return FolderEntry::Kind::file;
  const bool is_folder = S_ISDIR(status.st_mode) && !is_mount_point(path);
  return is_folder ? FolderEntry::Kind::folder : FolderEntry::Kind::other;
}

}  // namespace

StagedFolder::StagedFolder(Location target, OutputLayout layout, bool sync)
    : target_(std::move(target)), layout_(std::move(layout)), sync_(sync) {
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

  const HoldSignals hold;
  // No other run may swap the folder while this one walks it.
  std::optional<PublishLock> lock;
  if (exists && !in_place_) lock.emplace(target_.parent(), target_.last_part(), target_.name);
  // The folder is checked only once this run's stage exists, so that of two runs in one folder the
  // later is sure to see the other's stage.
  if (exists) {
    const OldOutput old = replaceable_contents(target_.path);
    // Without the sync, a power cut could take both the old files and the new.
    if (!old.files.empty()) sync_ = true;
  }

  path_ = inside(stage_->path(), "new");
  if (file_system().mkdir(path_, 0777) != 0) throw file_error("write", target_.name, errno);
  // The permissions are set this early because new files inherit from their folder.
  if (!in_place_) keep_permissions(target_.path, File::open(path_, O_RDONLY, target_.name));
}

File StagedFolder::create(const std::string& name) {
  const HoldSignals hold;  // which also keeps other threads out
  make_folders_above(name);
  File file = create_file(name);
  names_.push_back(name);
  return file;
}

void StagedFolder::adopt(const std::string& file, const std::string& name) {
  const HoldSignals hold;
  make_folders_above(name);
  if (status_of(staged(name))) throw name_clash_error(path_, name, names_);
  if (file_system().rename(file, staged(name), 0) != 0) {
    throw file_error("take an executor's file", file, errno);
  }
  names_.push_back(name);
}

void StagedFolder::finish() {
  std::ranges::sort(names_);
  const ListTime listed = write_list(staged(FolderList::file_name), names_);
  for (const std::string& name : names_) listed.mark_unedited(staged(name));

  const bool replacing = target_.kind == Location::Kind::folder;
  const bool sync_each = sync_ && names_.size() + folders_.size() <= most_single_syncs;
  if (replacing || sync_each) {
    for (const std::string& name : names_) {
      const HoldSignals hold;
      File file = File::open(staged(name), O_RDONLY, shown(name));
      keep_permissions(published(name), file);
      if (sync_each) file.sync();
    }
  }
  if (sync_) sync_folders();
}

std::string StagedFolder::inside(const std::string& folder, std::string_view name) {
  return fmt::format("{}/{}", folder, name);
}

std::string StagedFolder::shown(std::string_view name) const {
  return target_.name.ends_with('/') ? target_.name + std::string(name)
                                     : inside(target_.name, name);
}

void StagedFolder::make_folders_above(const std::string& name) {
  for (const std::string& folder : folders_above(name)) {
    if (folders_.contains(folder)) continue;
    if (file_system().mkdir(staged(folder), 0777) != 0) {
      if (errno != EEXIST) throw file_error("create", shown(folder), errno);
      throw name_clash_error(path_, folder, std::vector(folders_.begin(), folders_.end()));
    }
    folders_.insert(folder);
    if (status_of(published(folder))) {
      keep_permissions(published(folder), File::open(staged(folder), O_RDONLY, shown(folder)));
    }
  }
}

File StagedFolder::create_file(const std::string& name) const {
  const int descriptor = file_system().open(staged(name), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor >= 0) return {descriptor, shown(name)};
  if (const int code = errno; code != EEXIST) throw file_error("create", shown(name), code);
  throw name_clash_error(path_, name, names_);
}

// The error for when the file system takes `name` in `folder` for one of the `others` there.
Error StagedFolder::name_clash_error(const std::string& folder, const std::string& name,
                                     std::span<const std::string> others) const {
  const auto id_of = [&](const std::string& file) {
    return FileId(File::open(inside(folder, file), O_RDONLY, shown(file)).status());
  };
  const auto found = std::ranges::find(others, id_of(name), id_of);
  const std::string other = found == others.end() ? "another key's file" : shown(*found);
  return failure(
      "{} and {} would be one file, as this file system does not tell their names apart; "
      "write to one that heeds case, or spell the keys alike",
      std::min(other, shown(name)), std::max(other, shown(name)));
}

ListTime StagedFolder::write_list(const std::string& path,
                                  std::span<const std::string> names) const {
  const HoldSignals hold;
  File list = File::open(path, O_WRONLY | O_CREAT | O_TRUNC, shown(FolderList::file_name));
  list.write(FolderList::text_for(names));
  const ListTime time = ListTime::stamp(list);
  if (sync_) list.sync();
  list.close();
  return time;
}

// Where there are many files and folders, this syncs the files too.
void StagedFolder::sync_folders() const {
  const auto open_folder = [&](const std::string& path) {
    const HoldSignals hold;
    return File::open(path, O_RDONLY, target_.name);
  };
  File top = open_folder(path_);
  if (names_.size() + folders_.size() <= most_single_syncs) {
    for (const std::string& folder : folders_) open_folder(staged(folder)).sync();
  } else if (file_system().sync_file_system(top.descriptor()) != 0) {
    throw file_error("sync", target_.name, errno);
  }
  top.sync();
}

// Returns what an old output holds. Throws if replacing it would lose what mrclean did not write,
// or if an update cannot keep its files.
StagedFolder::OldOutput StagedFolder::replaceable_contents(const std::string& folder) const {
  const auto list_entries = [&](const std::string& within) {
    const std::string path = inside(folder, within);
    const std::string name_of_folder = within.empty() ? target_.name : shown(within);
    if (!can_write(path)) throw file_error("write", name_of_folder, errno);
    std::vector<std::string> names = list_folder(path, name_of_folder);
    std::ranges::sort(names);
    std::vector<FolderEntry> entries;
    for (const std::string& name : names) {
      if (path + name == stage_->path()) continue;
      if (within.empty() && StagingArea::is_named_for(name, inner_stage)) {
        throw usage_error("another run is writing to {}; wait for it, or choose another folder",
                          target_.name);
      }
      entries.push_back({name, kind_of(path + name)});
    }
    return entries;
  };
  OldOutput old{FolderList(folder, target_.name).check_contents(list_entries, target_.name), {}};

  const ListTime listed = ListTime::of(inside(folder, FolderList::file_name));
  const bool is_update = layout_.old_files == OldFiles::kept;
  for (const std::string& name : old.files) {
    if (!listed.is_edited(inside(folder, name))) continue;
    // Which files an update replaces is known only when it publishes.
    if (!is_update || std::ranges::binary_search(names_, name)) {
      throw usage_error(
          "the output folder {} holds {}, which was changed after mrclean wrote it, and this run "
          "would lose the change; move that file away or delete it, or choose another folder",
          target_.name, in_quotes(name));
    }
    old.edited_files.push_back(name);
  }
  if (is_update) check_update(folder, old);
  return old;
}

void StagedFolder::check_update(const std::string& folder, const OldOutput& old) const {
  for (const std::string& name : old.files) {
    if (layout_.has_place_for(name)) continue;
    throw usage_error(
        "{} holds {}, but this run writes {}, so after --update a row could be there twice; write "
        "as the earlier run did, or leave out --update to replace the whole folder",
        target_.name, in_quotes(name), layout_.pattern());
  }
  // Every update makes this check, so one file that is as mrclean wrote it stands for them all.
  const auto unedited = std::ranges::find_if(old.files, [&](const std::string& name) {
    return !std::ranges::binary_search(old.edited_files, name);
  });
  if (layout_.check_kept_file && unedited != old.files.end()) {
    layout_.check_kept_file(inside(folder, *unedited), shown(*unedited));
  }
}

}  // namespace mrclean
