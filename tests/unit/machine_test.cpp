#include <doctest/doctest.h>
#include <sched.h>
#include <sys/resource.h>

#include "core/system/machine.h"
#include "tests/support/temp_folder.h"

using namespace mrclean;

TEST_CASE("cgroup v2 limits are the tightest on the way to the root") {
  const TempFolder root;
  root.write("proc/self/cgroup", "0::/a/b:c\n");
  root.write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/a/memory.max", "max\n");
  root.write("sys/fs/cgroup/a/b:c/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/a/b:c/memory.max", "1048576\n");
  CHECK(cgroup_cores(root.path()) == 3);
  CHECK(cgroup_memory(root.path()) == 1048576);
}

TEST_CASE("cgroup v1 limits are found in a container that sees only its own group") {
  const TempFolder root;
  CHECK(cgroup_cores(root.path()) == UINT64_MAX);
  root.write("proc/self/cgroup", "4:memory:/docker/x\n3:cpuset:/\n2:cpu,cpuacct:/docker/x\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(cgroup_memory(root.path()) == 4096);
  CHECK(cgroup_cores(root.path()) == UINT64_MAX);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  CHECK(cgroup_cores(root.path()) == 1);
}

TEST_CASE("affinity limits the usable cores") {
  cpu_set_t all;
  cpu_set_t one{};
  REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  CHECK(usable_cores() == 1);
  sched_setaffinity(0, sizeof all, &all);
}

TEST_CASE("the descriptor limit is the soft one") {
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit lower{40, before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &lower) == 0);
  CHECK(descriptor_limit() == 40);
  setrlimit(RLIMIT_NOFILE, &before);
}

TEST_CASE("peak memory counts what was touched") {
  const std::vector<char> touched(size_t{32} << 20, 'x');
  CHECK(peak_memory() >= std::string_view(touched.data(), touched.size()).rfind('x'));
  CHECK(peak_memory() < usable_memory());
}
