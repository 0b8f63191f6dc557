#include "cmd/spark/splits.h"

#include <algorithm>
#include <array>

#include "core/input/source.h"

namespace mrclean::spark {
namespace {

// How far to look back for a record's start. Each is tried only if the one before has found none.
constexpr std::array<uint64_t, 4> search_distances{16 << 10, 1 << 20, record_limit + (1 << 20),
                                                   3 * record_limit};

// Finds a place shortly before a split's nominal start where a record surely begins, if there is
// one. The tasks on both sides of it find the same place.
std::optional<uint64_t> start_of_split(uint64_t index, uint64_t split_size, const Decoder& decoder,
                                       const Source& source, ByteRange all, bool has_footer) {
  const uint64_t nominal = index * split_size;
  if (index == 0) return all.begin;
  if (nominal + (has_footer ? record_limit : 0) >= all.end) return all.end;
  if (nominal <= all.begin) return std::nullopt;
  Bytes window;
  for (const uint64_t reach : search_distances) {
    const size_t size = std::min(reach, nominal - all.begin);
    window.resize(size);
    const uint64_t window_start = nominal - size;
    source.read_at(window.data(), size, window_start);
    const size_t found = decoder.sure_record_start(window.view(), window_start == all.begin);
    if (found != std::string_view::npos && size - found < split_size) return window_start + found;
    if (size < reach) break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::vector<Split>> cut_into_tasks(std::span<const Input> inputs, uint64_t split_size) {
  constexpr uint64_t most_files_in_task = 1024;
  const uint64_t cost_of_opening = split_size / most_files_in_task;
  std::vector<std::vector<Split>> tasks(1);
  uint64_t load = 0;
  size_t number = 0;
  for (size_t input = 0; input < inputs.size(); ++input) {
    const uint64_t size = inputs[input].size;
    for (uint64_t index = 0; index == 0 || index * split_size < size; ++index) {
      const uint64_t cost = std::clamp(size - index * split_size, cost_of_opening, split_size);
      if (load + cost > split_size) {
        tasks.emplace_back();
        load = 0;
      }
      tasks.back().push_back({input, index, number});
      ++number;
      load += cost;
    }
  }
  return tasks;
}

Input input_for_split(Input whole, uint64_t index, uint64_t split_size, bool has_footer) {
  whole.counts_preamble = index == 0;
  whole.narrow = [=](const Decoder& decoder, const Source* source, std::optional<ByteRange> all) {
    // An input that cannot be cut, such as a compressed one, is read whole by its first split.
    if (!all) return index == 0 ? std::nullopt : std::optional(ByteRange{});
    const std::optional<uint64_t> begin =
        start_of_split(index, split_size, decoder, *source, *all, has_footer);
    std::optional<uint64_t> end;
    for (uint64_t next = index + 1; begin && !end; ++next)
      end = start_of_split(next, split_size, decoder, *source, *all, has_footer);
    return std::optional(ByteRange{begin.value_or(0), end.value_or(0)});
  };
  return whole;
}

}  // namespace mrclean::spark
