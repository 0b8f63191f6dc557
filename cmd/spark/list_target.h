#pragma once

#include <memory>

#include "cmd/session/ledger.h"
#include "cmd/spark/paths.h"
#include "cmd/spark/scheduler.h"

namespace mrclean::spark {

class RemoteList;

// Where --rejects or --changes goes: to a file on this machine, or to one that only Hadoop's client
// can reach, which an executor writes. If the list is not wanted, all members return null.
class ListTarget {
 public:
  // Throws if the target may not be replaced. The cluster must outlive it.
  ListTarget(Cluster& cluster, const Target& target, bool sync);
  ~ListTarget();

  // The list's file, if it is on this machine.
  Output* local() const { return local_.get(); }
  // Takes the lines about the tables of joins, which the launcher writes wherever the list is.
  Output* for_tables() const;

  // Writes the rest of the list from the tasks' files, and returns what is to be published.
  Draft* fill(List list, Scheduler& stages, Ledger& ledger) const;

 private:
  Cluster& cluster_;
  std::unique_ptr<Output> local_;
  std::unique_ptr<RemoteList> remote_;
};

}  // namespace mrclean::spark
