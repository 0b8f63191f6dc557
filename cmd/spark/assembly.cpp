#include "cmd/spark/assembly.h"

#include <algorithm>

#include "core/output/folder_list.h"
#include "core/output/staged_folder.h"

namespace mrclean::spark {
namespace {

Error not_a_folder(const Target& target) {
  return usage_error(
      "with --spark the output is a folder of files, and {} is not a folder; choose another name",
      target.name);
}

class LocalFolder final : public Assembly {
 public:
  LocalFolder(Location place, const OutputLayout& layout, bool sync)
      : folder_(std::move(place), layout, sync) {}

  std::string scratch() const override { return real_path(folder_.scratch()); }

  void adopt(const StoredFile& file) override { folder_.adopt(file.location, file.name); }
  void finish() override { folder_.finish(); }
  void publish() override { folder_.publish(); }
  std::string note() const override { return folder_.note(); }

 private:
  StagedFolder folder_;
};

// A target that only Hadoop's client can reach. Its stage is a hidden folder beside it.
class RemoteAssembly : public Assembly {
 public:
  std::string scratch() const final { return stage_; }
  void publish() final {
    check_target();
    cluster_.replace(draft(), target_.path, stage_ + "/old");
  }

 protected:
  RemoteAssembly(Cluster& cluster, Target target)
      : cluster_(cluster),
        target_(std::move(target)),
        stage_(fmt::format("{}/.mrclean-{}", target_.path.substr(0, target_.path.rfind('/')),
                           unique_suffix())) {}

  // Throws a usage error if the target may not be replaced.
  virtual void check_target() = 0;
  std::string draft() const { return stage_ + "/new"; }

  Cluster& cluster_;
  Target target_;
  std::string stage_;
};

class RemoteFolder final : public RemoteAssembly {
 public:
  RemoteFolder(Cluster& cluster, const Target& target, OutputLayout layout)
      : RemoteAssembly(cluster, target), layout_(std::move(layout)) {
    if (layout_.old_files == OldFiles::kept) {
      throw usage_error(
          "--update keeps old files by hard links, so that a failure loses none, and {} is not on "
          "a local or mounted file system; leave out --update and write to a new folder, then move "
          "its files in",
          target.name);
    }
    check_target();
    cluster_.make_stage(stage_);
    cluster_.make_stage(draft());
  }

  void adopt(const StoredFile& file) override {
    if (const size_t slash = file.name.rfind('/'); slash != std::string::npos) {
      cluster_.make_folder(draft() + '/' + file.name.substr(0, slash));
    }
    cluster_.rename(file.location, draft() + '/' + file.name);
    names_.push_back(file.name);
  }

  void finish() override {
    std::ranges::sort(names_);
    const auto list =
        cluster_.storage().create(fmt::format("{}/{}", draft(), FolderList::file_name));
    list->write(FolderList::text_for(names_));
    list->finish();
  }

  std::string note() const override {
    return note_on_old_files(layout_, old_files_, names_, target_.name, /*can_update=*/false);
  }

 private:
  void check_target() override {
    const std::optional<Cluster::Entry> folder = cluster_.status(target_.path);
    if (!folder) return;
    if (!folder->is_folder) throw not_a_folder(target_);
    FolderList list;
    for (const Cluster::Entry& entry : cluster_.list(target_.path)) {
      if (entry.name() != FolderList::file_name || entry.is_folder) continue;
      std::string text(entry.size, '\0');
      const Fetch fetch = cluster_.storage().open({"", entry.location, entry.size});
      fetch(text.data(), text.size(), 0);
      list.read(text, target_.name);
    }
    const auto list_entries = [&](const std::string& within) {
      std::vector<FolderEntry> entries;
      for (const Cluster::Entry& entry : cluster_.list(target_.path + '/' + within)) {
        entries.push_back(
            {entry.name(), entry.is_folder ? FolderEntry::Kind::folder : FolderEntry::Kind::file});
      }
      return entries;
    };
    old_files_ = list.check_contents(list_entries, target_.name).files;
  }

  OutputLayout layout_;
  std::vector<std::string> names_;
  std::vector<std::string> old_files_;
};

class RemoteFile final : public RemoteAssembly {
 public:
  RemoteFile(Cluster& cluster, const Target& target) : RemoteAssembly(cluster, target) {
    check_target();
    cluster_.make_stage(stage_);
  }

  void adopt(const StoredFile& file) override { cluster_.rename(file.location, draft()); }
  void finish() override {}

 private:
  void check_target() override {
    if (const auto old = cluster_.status(target_.path); old && old->is_folder) {
      throw usage_error("{} is a folder; give a file's name", target_.name);
    }
  }
};

}  // namespace

std::unique_ptr<Assembly> assemble_folder(Cluster& cluster, const Target& target,
                                          const OutputLayout& layout, bool sync) {
  if (!target.is_local) return std::make_unique<RemoteFolder>(cluster, target, layout);
  Location place = locate(target.path);
  if (place.kind == Location::Kind::file || place.kind == Location::Kind::stream)
    throw not_a_folder(target);
  return std::make_unique<LocalFolder>(std::move(place), layout, sync);
}

std::unique_ptr<Assembly> assemble_file(Cluster& cluster, const Target& target) {
  return std::make_unique<RemoteFile>(cluster, target);
}

}  // namespace mrclean::spark
