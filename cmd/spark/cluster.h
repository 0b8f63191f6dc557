#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/spark/bundle.h"
#include "cmd/spark/storage.h"

namespace mrclean::spark {

// What the launcher asks of Spark's driver.
class Cluster {
 public:
  struct Entry {
    std::string location;
    bool is_folder = false;
    uint64_t size = 0;

    std::string name() const { return location.substr(location.rfind('/') + 1); }
  };

  explicit Cluster(Channel& channel);

  const Storage& storage() const { return storage_; }
  size_t cores() const { return cores_; }
  uint64_t largest_split() const { return largest_split_; }

  // What a path of the user's means on this machine, or nothing if only Hadoop can reach it.
  std::optional<std::string> local_path(const std::string& path) const;

  // These work through Hadoop's client, and are for paths that are not local.
  std::string qualify(const std::string& path);
  std::optional<Entry> status(const std::string& location);
  std::vector<Entry> glob(const std::string& pattern);
  std::vector<Entry> list(const std::string& folder);
  // Makes a folder, and any that are missing above it.
  void make_folder(const std::string& folder);
  // Makes a folder that goes when the driver does.
  void make_stage(const std::string& folder);
  void rename(const std::string& from, const std::string& to);
  // What is at `target` moves to `old`, and comes back if `from` cannot take its place.
  void replace(const std::string& from, const std::string& target, const std::string& old);

  // Sends the program and the job to the executors. Call it before the first stage.
  void ship(const Bundle& bundle, const JobSpec& spec);
  // Runs a stage's merging tasks and the given reading tasks. Returns their outcomes in that order.
  std::vector<Outcome> run(const StageOrder& order, std::span<const std::string> tasks);

 private:
  std::vector<Entry> entries(const Channel::Fields& request);

  Channel& channel_;
  Storage storage_;
  bool local_by_default_;
  size_t cores_;
  uint64_t largest_split_;
};

// Whether a path begins with a scheme, as hdfs:/ or file:/ do.
bool is_uri(std::string_view path);

}  // namespace mrclean::spark
