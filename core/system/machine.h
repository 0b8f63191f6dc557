#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// What this process may use of the machine. Each call asks the system anew.
namespace mrclean {

// The cores that affinity and the cgroup's quota allow; at least 1.
size_t usable_cores();
// The lesser of the machine's memory and the cgroup's limit, in bytes.
uint64_t usable_memory();
// The bytes of address space that the process may still take under ulimit -v and ulimit -d.
uint64_t free_addresses();
// How many descriptors may be open at once.
size_t descriptor_limit();
// The largest resident size so far, in bytes.
uint64_t peak_memory();

// The tightest limits of this process's cgroups (v1 or v2) and their ancestors, or UINT64_MAX.
// `root` is put before /proc and /sys, so that a test can supply its own.
uint64_t cgroup_cores(const std::string& root);
uint64_t cgroup_memory(const std::string& root);

}  // namespace mrclean
