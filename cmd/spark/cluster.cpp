#include "cmd/spark/cluster.h"

#include <re2/re2.h>

#include <algorithm>

namespace mrclean::spark {

bool is_uri(std::string_view path) {
  static const RE2 scheme("^[a-zA-Z][a-zA-Z0-9+.-]*:/", RE2::Latin1);
  return RE2::PartialMatch({path.data(), path.size()}, scheme);
}

Cluster::Cluster(Channel& channel) : channel_(channel), storage_(channel) {
  // The reply is the default file system's scheme, the number of cores, and the largest split.
  const Channel::Fields facts = channel_.ask({"describe"});
  local_by_default_ = facts.at(0) == "file";
  cores_ = parse_count(facts.at(1), 1);
  blaming("spark-conf", {},
          [&] { largest_split_ = std::max<uint64_t>(parse_size(facts.at(2)), 1); });
}

std::optional<std::string> Cluster::local_path(const std::string& path) const {
  static const RE2 file_uri("(?is)file:(?://[^/]*)?(/.*)", RE2::Latin1);
  if (std::string rest; RE2::FullMatch(path, file_uri, &rest)) return rest;
  return local_by_default_ && !is_uri(path) ? std::optional(path) : std::nullopt;
}

std::string Cluster::qualify(const std::string& path) {
  return std::string(channel_.ask({"qualify", path}).at(0));
}

std::vector<Cluster::Entry> Cluster::entries(const Channel::Fields& request) {
  const Channel::Fields reply = channel_.ask(request);
  std::vector<Entry> found;
  constexpr size_t fields_per_entry = 3;  // its location, its kind and its size
  for (size_t i = 0; i < reply.size(); i += fields_per_entry) {
    found.push_back(
        {std::string(reply[i]), reply[i + 1] == "folder", parse_count(reply[i + 2], 0)});
  }
  std::ranges::sort(found, {}, &Entry::location);
  return found;
}

std::optional<Cluster::Entry> Cluster::status(const std::string& location) {
  const std::vector<Entry> found = entries({"status", location});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Cluster::Entry> Cluster::glob(const std::string& pattern) {
  return entries({"glob", pattern});
}

std::vector<Cluster::Entry> Cluster::list(const std::string& folder) {
  return entries({"list", folder});
}

void Cluster::make_folder(const std::string& folder) { channel_.ask({"make_folder", folder}); }

void Cluster::make_stage(const std::string& folder) { channel_.ask({"make_stage", folder}); }

void Cluster::rename(const std::string& from, const std::string& to) {
  channel_.ask({"rename", from, to});
}

void Cluster::replace(const std::string& from, const std::string& target, const std::string& old) {
  channel_.ask({"replace", from, target, old});
}

void Cluster::ship(const Bundle& bundle, const JobSpec& spec) {
  const std::string bytes = encode(spec);
  Channel::Fields request{"ship", JobSpec::file_name, bytes};
  for (const std::vector<SideCopy>* files : {&bundle.program, &bundle.side_inputs}) {
    for (const SideCopy& file : *files) request.insert(request.end(), {file.original, file.copy});
  }
  channel_.ask(request);
}

std::vector<Outcome> Cluster::run(const StageOrder& order, std::span<const std::string> tasks) {
  const std::string bytes = encode(order);
  const std::string ranges =
      std::to_string(order.goal == Goal::shuffle ? order.splitters.size() + 1 : 0);
  const std::string merging = std::to_string(order.merging_tasks);
  Channel::Fields request{"run", bytes, ranges, merging};
  request.insert(request.end(), tasks.begin(), tasks.end());
  std::vector<Outcome> outcomes;
  for (const std::string_view reply : channel_.ask(request))
    outcomes.push_back(decode<Outcome>(reply));
  std::ranges::sort(outcomes, {}, &Outcome::task);
  if (outcomes.size() != order.task_count) {
    throw failure("{} of {} tasks answered, which is a fault in mrclean; please report it",
                  outcomes.size(), order.task_count);
  }
  return outcomes;
}

}  // namespace mrclean::spark
