#include "cmd/spark/splits.h"

#include <algorithm>

#include "core/input/source.h"

namespace mrclean::spark {
namespace {

// Shortly before its nominal start. The tasks on both sides find the same place.
std::optional<uint64_t> start_of_split(uint64_t index, uint64_t split_size, const Decoder& decoder,
                                       const Source& source, ByteRange all, bool has_footer) {
  const uint64_t nominal = index * split_size;
  if (index == 0) return all.begin;
  if (nominal + (has_footer ? record_limit : 0) >= all.end) return all.end;
  if (nominal <= all.begin) return std::nullopt;
  Bytes window;
  for (const uint64_t reach : {uint64_t{16} << 10, uint64_t{1} << 20,
                               uint64_t{record_limit + (1 << 20)}, uint64_t{3 * record_limit}}) {
    const size_t size = std::min(reach, nominal - all.begin);
    window.resize(size);
    source.read_at(window.data(), size, nominal - size);
    const size_t found = decoder.sure_record_start(window.view(), nominal - size == all.begin);
    if (found != std::string_view::npos && size - found < split_size) return nominal - size + found;
    if (size < reach) break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::vector<Split>> cut_into_tasks(std::span<const Input> inputs, uint64_t split_size) {
  const uint64_t cost_of_opening = split_size / 1024;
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
      tasks.back().push_back({input, index, number++});
      load += cost;
    }
  }
  return tasks;
}

Input input_for_split(Input whole, uint64_t index, uint64_t split_size, bool has_footer) {
  whole.counts_preamble = index == 0;
  whole.narrow = [=](const Decoder& decoder, const Source* source, std::optional<ByteRange> all) {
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
