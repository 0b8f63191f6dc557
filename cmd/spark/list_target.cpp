#include "cmd/spark/list_target.h"

#include "cmd/session/session.h"
#include "cmd/spark/assembly.h"

namespace mrclean::spark {

// A list that only Hadoop's client can reach. What the launcher writes to it waits in a scratch
// file, which the task that writes the list copies first.
class RemoteList final : public Output {
 public:
  RemoteList(Cluster& cluster, const Target& target)
      : storage_(cluster.storage()),
        name_(target.name),
        assembly_(assemble_file(cluster, target)),
        table_output_(storage_, assembly_->scratch(), table_lines_) {}

  void write(std::string_view bytes) override { table_output_.write(bytes); }

  void fill(List list, Scheduler& stages) {
    table_output_.finish();
    SavedList saved = stages.saved(list);
    saved.table_lines = table_lines_;
    assembly_->adopt(stages.write_list(saved, assembly_->scratch()));
    is_filled_ = true;
  }

  void finish() override {
    if (!is_filled_) fill_with_table_lines();
    assembly_->finish();
  }

  void publish() override { assembly_->publish(); }

 private:
  // A refused table ends the run at once, perhaps before the executors have the program.
  void fill_with_table_lines() {
    table_output_.finish();
    std::vector<StoredFile> files;
    auto file = std::make_unique<ScratchFiles>(storage_, assembly_->scratch(), files);
    begin_list(std::move(file), name_, storage_, table_lines_)->finish();
    assembly_->adopt(files.front());
  }

  const Storage& storage_;
  std::string name_;
  std::unique_ptr<Assembly> assembly_;
  std::vector<StoredFile> table_lines_;
  ScratchFiles table_output_;
  bool is_filled_ = false;
};

ListTarget::ListTarget(Cluster& cluster, const Target& target, bool sync) : cluster_(cluster) {
  if (target.is_local) {
    local_ = open_if_named(target.path, sync);
  } else {
    remote_ = std::make_unique<RemoteList>(cluster, target);
  }
}

ListTarget::~ListTarget() = default;

Output* ListTarget::for_tables() const {
  if (remote_) return remote_.get();
  return local_.get();
}

Draft* ListTarget::fill(List list, Scheduler& stages, Ledger& ledger) const {
  if (remote_) {
    remote_->fill(list, stages);
    return remote_.get();
  }
  if (local_) write_saved_list(cluster_.storage(), stages.saved(list), *ledger.lists().find(list));
  return local_.get();
}

}  // namespace mrclean::spark
