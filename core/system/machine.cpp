#include "core/system/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/base/text.h"

namespace mrclean {
namespace {

constexpr uint64_t unlimited = UINT64_MAX;

// The folders of the cgroups that bind this process, each with its ancestors. In a container
// only the topmost may exist.
std::vector<std::string> cgroup_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream memberships(root + "/proc/self/cgroup");
  // Each line is "ID:CONTROLLERS:PATH". In version 2 it names no controllers.
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    std::string folder = root + "/sys/fs/cgroup";
    if (!controllers.empty()) {
      if (std::ranges::count(split(controllers, ','), controller) == 0) continue;
      folder += "/" + controller;
    }
    folders.push_back(folder);
    for (const std::string& part : split(path, '/')) {
      if (part.empty()) continue;
      folder += "/" + part;
      folders.push_back(folder);
    }
  }
  return folders;
}

// The next number of a cgroup file, where "max", -1 and a missing file all mean no limit.
uint64_t read_limit(std::istream& file) {
  int64_t value = 0;
  file >> value;
  return value > 0 ? static_cast<uint64_t>(value) : unlimited;
}

uint64_t read_limit(const std::string& path) {
  std::ifstream file(path);
  return read_limit(file);
}

uint64_t whole_cores(uint64_t quota, uint64_t period) {
  return quota == unlimited || period == unlimited ? unlimited : (quota + period - 1) / period;
}

uint64_t soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : unlimited;
}

// In bytes, the size that /proc/self/status gives in KiB under a label such as "VmSize:".
uint64_t own_size(std::string_view label) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == label) return read_limit(status) * 1024;
  }
  return 0;
}

}  // namespace

uint64_t cgroup_cores(const std::string& root) {
  uint64_t cores = unlimited;
  for (const std::string& folder : cgroup_folders(root, "cpu")) {
    std::ifstream quota_and_period(folder + "/cpu.max");
    const uint64_t quota = read_limit(quota_and_period);
    const uint64_t period = read_limit(quota_and_period);
    const uint64_t quota_in_v1 = read_limit(folder + "/cpu.cfs_quota_us");
    const uint64_t period_in_v1 = read_limit(folder + "/cpu.cfs_period_us");
    cores = std::min({cores, whole_cores(quota, period), whole_cores(quota_in_v1, period_in_v1)});
  }
  return cores;
}

uint64_t cgroup_memory(const std::string& root) {
  uint64_t bytes = unlimited;
  for (const std::string& folder : cgroup_folders(root, "memory")) {
    for (const char* file : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"}) {
      bytes = std::min(bytes, read_limit(folder + file));
    }
  }
  return bytes;
}

size_t usable_cores() {
  std::array<cpu_set_t, 8> allowed{};  // one set holds only 1,024 processors
  sched_getaffinity(0, sizeof allowed, allowed.data());
  const auto cores = static_cast<uint64_t>(CPU_COUNT_S(sizeof allowed, allowed.data()));
  return std::clamp<uint64_t>(cores, 1, cgroup_cores(""));
}

uint64_t usable_memory() {
  const auto installed = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(installed, cgroup_memory(""));
}

uint64_t free_addresses() {
  const auto left = [](int resource, std::string_view label) {
    const uint64_t limit = soft_limit(resource);
    return limit == unlimited ? limit : limit - std::min(limit, own_size(label));
  };
  return std::min(left(RLIMIT_AS, "VmSize:"), left(RLIMIT_DATA, "VmData:"));
}

size_t descriptor_limit() { return soft_limit(RLIMIT_NOFILE); }

// getrusage would count the program that this one was started from.
uint64_t peak_memory() { return own_size("VmHWM:"); }

}  // namespace mrclean
