#include "cmd/spark/paths.h"

#include <fnmatch.h>

#include <algorithm>
#include <iterator>

#include "cmd/session/session.h"
#include "cmd/spark/archives.h"
#include "cmd/spark/tables.h"
#include "core/system/location.h"

namespace mrclean::spark {
namespace {

Target find_target(Cluster& cluster, const std::string& name) {
  const std::optional<std::string> local = cluster.local_path(name);
  return {name, local ? *local : cluster.qualify(name), local.has_value()};
}

// Adds a file, or the visible files at any depth of a folder.
void add_remote(Cluster& cluster, const Cluster::Entry& entry, std::vector<StoredFile>& files) {
  if (!entry.is_folder) {
    files.push_back({entry.location, entry.location, entry.size});
    return;
  }
  for (const Cluster::Entry& inner : cluster.list(entry.location)) {
    if (!is_hidden_name(inner.name())) add_remote(cluster, inner, files);
  }
}

// Hadoop's wildcards match hidden names too. Here one counts only if the pattern asks for it, as
// `_logs/*` does.
std::vector<Cluster::Entry> visible_matches(Cluster& cluster, const std::string& pattern) {
  std::vector<std::string> asked_for = split(pattern, '/');
  std::erase_if(asked_for, std::not_fn(is_hidden_name));
  const auto is_passed_over = [&](const std::string& name) {
    return is_hidden_name(name) && std::ranges::none_of(asked_for, [&](const std::string& part) {
             return fnmatch(part.c_str(), name.c_str(), 0) == 0;
           });
  };
  std::vector<Cluster::Entry> matches = cluster.glob(pattern);
  std::erase_if(matches, [&](const Cluster::Entry& match) {
    return std::ranges::any_of(split(match.location, '/'), is_passed_over);
  });
  return matches;
}

// Throws a usage error if a target that is not local overlaps the full URI `other`.
void check_apart(const Target& target, const std::string& other) {
  const auto within = [](const std::string& path, const std::string& folder) {
    return (path + '/').starts_with(folder.ends_with('/') ? folder : folder + '/');
  };
  if (!target.is_local && (within(target.path, other) || within(other, target.path))) {
    throw usage_error("{} is, holds or lies inside {}; choose a path apart from it", target.name,
                      other);
  }
}

void find_remote_inputs(Cluster& cluster, const Target& argument, Paths& paths) {
  const std::optional<Cluster::Entry> exact = cluster.status(argument.path);
  const std::vector<Cluster::Entry> matches =
      exact ? std::vector{*exact} : visible_matches(cluster, argument.path);
  if (matches.empty()) {
    throw failure(
        "cannot read {}: there is no {}; check the path, and write file:/PATH for a local one",
        argument.name, argument.path);
  }
  for (const Cluster::Entry& match : matches) {
    check_apart(paths.output, match.location);
    for (const List list : all_lists) check_apart(paths.lists[list], match.location);
    const auto earlier = std::ssize(paths.inputs);
    add_remote(cluster, match, paths.inputs);
    const std::span added(paths.inputs.begin() + earlier, paths.inputs.end());
    std::ranges::sort(added, {}, &StoredFile::name);
    for (StoredFile& file : added) file.inner_path = file.location.substr(match.location.size());
  }
}

std::vector<Input> find_local_inputs(const std::string& path, Paths& paths) {
  std::vector<Input> found = list_inputs({&path, 1});
  for (const Input& input : found) {
    if (!input.regular) {
      throw usage_error(
          "Spark's executors cannot read the pipe or device {}; save it as a file first",
          input.name);
    }
    paths.inputs.push_back({input.name, real_path(input.name), input.size, input.inner_path});
  }
  return found;
}

}  // namespace

std::vector<StoredFile> find_table(Cluster& cluster, const std::string& path, const Paths& paths) {
  Paths found{{}, paths.output, paths.lists};
  const Target table = is_uri(path) ? find_target(cluster, path) : Target{path, path};
  if (table.is_local) {
    find_local_inputs(table.path, found);
  } else {
    find_remote_inputs(cluster, table, found);
  }
  return with_members(cluster.storage(), std::move(found.inputs));
}

Paths find_paths(Cluster& cluster, const Command& command, const Settings& settings) {
  Paths paths{{}, find_target(cluster, settings.output)};
  for (const List list : all_lists) {
    const std::string& name = settings.path_of(list);
    Target& target = paths.lists[list];
    target = is_uri(name) ? find_target(cluster, name) : Target{name, name};
    if (!target.is_local) check_apart(paths.output, target.path);
  }
  const auto& [rejects, changes] = paths.lists;
  if (!changes.is_local) check_apart(rejects, changes.path);

  // The paths on this machine are checked as those of any run are.
  Settings local = settings;
  local.inputs.clear();
  local.output = paths.output.is_local ? paths.output.path : "/dev/null";
  local.rejects = rejects.is_local ? rejects.path : "";
  local.changes = changes.is_local ? changes.path : "";
  std::vector<Input> local_inputs;
  for (const std::string& name : settings.inputs) {
    const Target argument = find_target(cluster, name);
    if (!argument.is_local) {
      find_remote_inputs(cluster, argument, paths);
      continue;
    }
    local.inputs.push_back(argument.path);
    std::ranges::move(find_local_inputs(argument.path, paths), std::back_inserter(local_inputs));
  }
  check_targets(local_side_inputs(command), local, std::move(local_inputs));
  paths.inputs = with_members(cluster.storage(), std::move(paths.inputs));
  return paths;
}

bool holds_data(Cluster& cluster, const Target& target) {
  if (target.is_local) return mrclean::holds_data(target.path);
  std::vector<StoredFile> files;
  if (const auto folder = cluster.status(target.path)) add_remote(cluster, *folder, files);
  return std::ranges::any_of(files, &StoredFile::size);
}

}  // namespace mrclean::spark
