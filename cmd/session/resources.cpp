#include "cmd/session/resources.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/input/decompress.h"
#include "core/output/compress.h"
#include "core/output/extensions.h"
#include "core/system/file.h"
#include "core/system/machine.h"

namespace mrclean {
namespace {

constexpr size_t memory_per_thread = size_t{2} << 20;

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

uint64_t zstd_window_of_file(const std::string& path) {
  std::array<char, zstd_header_size> header{};
  return zstd_window({header.data(), File::open(path).read_at(header.data(), header.size(), 0)});
}

// The memory that inputs take while they are open: see Source::window(). The first, which may be a
// pipe, is asked. A zstd file tells in its header, and other packed files are taken to be like the
// first. On a cluster, each look would cost every task a round trip.
std::vector<uint64_t> windows_of(InputSet& inputs) {
  std::vector<uint64_t> windows;
  for (const Input& input : inputs.list()) {
    if (input.open) continue;
    if (windows.empty()) {
      windows.push_back(inputs.reader(0).window());
    } else if (input.regular && !input.archive && compression_of(input.name) == ".zst") {
      windows.push_back(zstd_window_of_file(input.name));
    } else if (is_packed(input)) {
      windows.push_back(windows.front());
    }
  }
  std::erase(windows, 0);
  return windows;
}

// An upper bound on the inputs' fields, each of which takes a byte and a separator. None is known
// for a pipe or a packed file.
uint64_t most_fields(InputSet& inputs) {
  uint64_t size = 0;
  for (const Input& input : inputs.list()) {
    if (!input.regular || is_packed(input)) return UINT64_MAX;
    size += input.size;
  }
  return size / 2;
}

// What the names, batches and counts of a job's columns take, as measured on a very wide table.
struct ColumnMemory {
  static constexpr size_t for_slot = 400;
  static constexpr size_t for_reading = 250;
  static constexpr size_t for_slot_in_thread = 160;
  static constexpr size_t for_reading_in_thread = 130;

  ColumnMemory(const Job& job, uint64_t fields)
      : once(job.slots.size() * for_slot + job.audit.readings.size() * for_reading),
        per_thread(job.slots.size() * for_slot_in_thread +
                   job.audit.readings.size() * for_reading_in_thread) {
    for (const Stage& stage : job.stages)
      per_thread += stage.sink->fixed_memory(fields / (job.slots.size() + 1));
  }

  size_t once;
  size_t per_thread;
};

std::string usual_spill_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/var/tmp";  // /tmp is often memory
}

}  // namespace

bool is_packed(const Input& input) {
  const std::string extension = extension_of(input.name);
  return input.archive || is_compression(extension) || is_workbook(extension);
}

Resources::Resources(const Settings& settings, std::span<const Input> inputs)
    : spill_folder(settings.spill_folder.empty() ? usual_spill_folder() : settings.spill_folder) {
  constexpr size_t addresses_per_thread = size_t{24} << 20;
  constexpr size_t most_threads = 1024;
  // Buffers take more addresses than memory, as they are aligned and have room to grow.
  constexpr size_t addresses_per_byte = 4;
  const uint64_t addresses = free_addresses();
  const uint64_t wanted =
      settings.memory ? *settings.memory : std::max(usable_memory() / 2, least_memory);
  memory = std::min(wanted, std::max(addresses / addresses_per_byte, least_memory));
  threads = std::min({settings.threads ? *settings.threads : usable_cores(), most_threads,
                      addresses / addresses_per_thread, threads_with_descriptors(),
                      threads_worth_starting(inputs)});
  threads = std::max<size_t>(1, std::min(threads, memory / memory_per_thread));
  reading = {.encoding = settings.encoding,
             .memory = memory,
             .spill_folder = settings.rejects.empty() ? "" : spill_folder,
             .temporary_folder = spill_folder,
             .threads = threads};
}

void Resources::fit_to(const Job& job, InputSet& inputs, const Settings& settings,
                       std::string_view compression) {
  const ColumnMemory columns(job, most_fields(inputs));
  if (const size_t least = columns.once + columns.per_thread;
      least > std::max(memory, always_allowed_memory)) {
    throw failure(
        "the table has too many columns for this job in {} MB of memory; give at least --memory "
        "{}M, or choose columns with --select",
        memory / 1'000'000, (least >> 20) + 1);
  }
  // Each thread may have an input open.
  const std::vector<uint64_t> windows = windows_of(inputs);
  const uint64_t window = windows.empty() ? 0 : std::ranges::max(windows);
  const size_t compressors = compressor_memory(
      compression.empty() ? compression_of(settings.output) : std::string(compression), threads);
  const size_t per_thread = columns.per_thread + (windows.size() > 1 ? window : 0);
  // What the threads cannot spill may take half of the memory.
  threads = std::clamp<size_t>(memory / 2 / (per_thread + 1), 1, threads);
  const size_t needed = columns.once + threads * columns.per_thread +
                        std::min(threads, windows.size()) * window + compressors;
  if (memory > least_memory) memory -= std::min(memory - least_memory, needed);
  threads = std::clamp<size_t>(memory / memory_per_thread, 1, threads);
}

}  // namespace mrclean
