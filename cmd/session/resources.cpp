#include "cmd/session/resources.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/input/stream.h"
#include "core/output/extensions.h"
#include "core/system/file.h"
#include "core/system/machine.h"

namespace mrclean {
namespace {

// More threads than there are chunks would only be started and stopped.
size_t threads_worth_starting(std::span<const Input> inputs) {
  constexpr uint64_t bytes_per_thread = 32 << 10;
  if (!std::ranges::all_of(inputs, &Input::regular)) return SIZE_MAX;
  uint64_t size = 0;
  for (const Input& input : inputs) size += input.size;
  return 1 + size / bytes_per_thread;
}

size_t threads_with_descriptors() {
  // A thread may hold two spill files for each of two collectors, or inputs in their place.
  constexpr size_t descriptors_per_thread = 5;
  constexpr size_t other_descriptors = 16;
  return (std::max(descriptor_limit(), other_descriptors) - other_descriptors) /
         descriptors_per_thread;
}

// Those that are so large that they must come out of the memory.
std::vector<uint64_t> large_zstd_windows(std::span<const Input> inputs) {
  std::vector<uint64_t> windows;
  for (const Input& input : inputs) {
    if (!input.regular || compression_of(input.name) != ".zst") continue;
    std::array<char, zstd_header_size> header{};
    const uint64_t window = zstd_window(
        {header.data(), File::open(input.name).read_at(header.data(), header.size(), 0)});
    if (window > usual_zstd_window) windows.push_back(window);
  }
  return windows;
}

std::string usual_spill_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/var/tmp";  // /tmp is often memory
}

}  // namespace

Resources::Resources(const Settings& settings, std::span<const Input> inputs)
    : spill_folder(settings.spill_folder.empty() ? usual_spill_folder() : settings.spill_folder) {
  constexpr size_t memory_per_thread = size_t{2} << 20;
  constexpr size_t addresses_per_thread = size_t{24} << 20;
  constexpr size_t most_threads = 1024;
  // Buffers take more addresses than memory, as they are aligned and have room to grow.
  const uint64_t addresses = free_addresses();
  memory =
      std::min(settings.memory ? *settings.memory : std::max(usable_memory() / 2, least_memory),
               std::max(addresses / 4, least_memory));
  threads = std::min({settings.threads ? *settings.threads : usable_cores(), most_threads,
                      addresses / addresses_per_thread, threads_with_descriptors(),
                      threads_worth_starting(inputs)});
  reading = {.encoding = settings.encoding,
             .memory = memory,
             .spill_folder = settings.rejects.empty() ? "" : spill_folder};

  // Each thread may have an input open.
  if (const std::vector<uint64_t> windows = large_zstd_windows(inputs); !windows.empty()) {
    const uint64_t window = std::ranges::max(windows);
    if (windows.size() > 1) threads = std::min(threads, memory / 2 / window);
    memory -=
        std::min(memory - least_memory, window * std::clamp<size_t>(threads, 1, windows.size()));
  }
  threads = std::max<size_t>(1, std::min(threads, memory / memory_per_thread));
}

}  // namespace mrclean
