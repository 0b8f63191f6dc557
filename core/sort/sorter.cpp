#include "core/sort/sorter.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>

#include "core/base/pages.h"
#include "core/sort/shard_cutter.h"

namespace mrclean {
namespace {

constexpr size_t mebibyte = size_t{1} << 20;
constexpr size_t least_shard_weight = mebibyte;

// Nearly all of a small share; of a large one a quarter, which leaves the rest to runs.
size_t work_area_of(size_t share) {
  return std::clamp(share / 4, std::min(share - share / 8, 32 * mebibyte), 1024 * mebibyte);
}

size_t size_of(std::span<const SortEntry> entries) {
  size_t size = 0;
  for_each_record(entries, [&](SortRecord record) { size += record.bytes().size(); });
  return size;
}

}  // namespace

Sorter::Lane::Lane(Sorter& sorter, const std::string& spill_folder)
    : sorter_(sorter), writer_(spill_folder) {}

void Sorter::Lane::make_room(size_t size) {
  if (sort_.size() > 0) close_run(true);
  most_bytes_ = spills_ ? sorter_.work_area_ : sorter_.memory_run_size(runs_.size());
  limit_ = std::min(sorter_.work_area_, 2 * most_bytes_);
  // What close_run kept is in buffer_ but has no entries yet, since the buffer may move here.
  buffer_.reserve(std::max(limit_, buffer_.size() + size));
  for (const char* next = buffer_.data(); next != buffer_.view().end();) {
    sort_.add(SortRecord(next));
    next = SortRecord(next).bytes().end();
  }
}

std::span<const SortEntry> Sorter::Lane::sort_and_reduce() {
  reduced_.clear();
  const std::span<SortEntry> sorted = sort_.sort();
  sort_.clear();
  if (sorter_.reducer_ == nullptr) return sorted;
  const size_t kept = sorter_.reducer_->reduce(sorted, reduced_);
  removed_ += sorted.size() - kept;
  return sorted.first(kept);
}

void Sorter::Lane::close_run(bool more_follows) {
  const size_t added = sort_.size();
  const std::span<const SortEntry> sorted = sort_and_reduce();
  // Measuring the records costs a pass over them, which pays only if few are left.
  const size_t size = sorted.size() > added / 2 ? buffer_.size() : size_of(sorted);
  const size_t weight = size + sorted.size() * sort_overhead;
  if (more_follows && sorted.size() < added && weight < limit_ / 8) {
    // The reducer left so little that it can stay, and meet the records to come.
    Bytes kept;
    for (const SortEntry& entry : sorted) kept.append(entry.record.bytes());
    buffer_.clear();
    buffer_.append(kept.view());
    return;
  }

  const size_t with_index = size + size / 16;
  const bool fits = sorter_.claim_memory(with_index);
  spills_ |= !fits;
  // Two sets of runs may be on disk at once, and together they may take three times the input.
  const std::atomic<uint64_t>* text_read = sorter_.input_.text_read;
  const uint64_t input_size = text_read != nullptr ? text_read->load() : 0;
  const uint64_t run_bytes = sorter_.run_bytes_ += with_index;
  if (input_size > 0 && run_bytes > input_size + input_size / 2) sorter_.compresses_ = true;
  const size_t block_weight = sorter_.block_weight(weight);
  runs_.emplace_back().push_back(fits ? writer_.keep(sorted, with_index, block_weight)
                                      : writer_.spill(sorted, block_weight, sorter_.compresses_));
  buffer_.clear();
}

Sorter::Sorter(ThreadPool& pool, size_t memory, const std::string& spill_folder,
               const Reducer* reducer, InputProgress input)
    : pool_(pool),
      reducer_(reducer),
      input_(input),
      work_area_(work_area_of(memory / pool.size())),
      run_memory_(memory - pool.size() * work_area_) {
  for (size_t worker = 0; worker < pool.size(); ++worker) lanes_.emplace_back(*this, spill_folder);
}

// A small run is sorted in cache, and takes a small buffer. But the merge gives memory back only by
// huge pages, so it holds one too many of every run. With its index, a run fills whole ones.
size_t Sorter::memory_run_size(size_t runs_so_far) const {
  const size_t wanted_runs = 20 * std::max<size_t>(2, pool_.size());
  const double done = input_.share_done != nullptr ? input_.share_done->load() : 0;
  // A pipe is taken to be half done.
  const double expected = static_cast<double>(run_bytes_) / (done > 0 ? done : 0.5);
  const size_t pages =
      std::clamp<size_t>(static_cast<size_t>(expected) / wanted_runs / huge_page, 3, 6);
  return std::max(pages, 3 + 3 * (runs_so_far / 32)) * huge_page - (size_t{64} << 10);
}

bool Sorter::claim_memory(size_t size) {
  size_t left = run_memory_;
  while (left >= size) {
    if (run_memory_.compare_exchange_weak(left, left - size)) return true;
  }
  return false;
}

size_t Sorter::block_weight(size_t run_weight) const {
  // Small blocks compress badly, and their index takes room of its own.
  const size_t least = compresses_ ? std::min(size_t{32} << 10, work_area_ / 128) : 0;
  return std::max({run_weight / 2048, std::min<size_t>(2048, work_area_ / 64), least});
}

// A shard also holds up to a block of each run that lies outside it, or that has its last key.
size_t Sorter::waste_of(const Run& run) const {
  const bool has_equal_keys = reducer_ != nullptr && reducer_->meets_equal_keys();
  size_t largest = 2 * Block::longest_index_key;
  for (const Segment& segment : run)
    largest = std::max(largest,
                       has_equal_keys ? segment.largest_block() : segment.largest_shared_block());
  return largest;
}

size_t Sorter::most_waste() const { return merge_area_ / 8; }

// More threads make more runs, and each has less room to merge them in. So that this costs no
// further pass, some leave their room to the others.
void Sorter::choose_mergers(std::span<const Run> runs) {
  constexpr size_t fewest_mergers = 2;
  size_t waste = 0;
  for (const Run& run : runs) waste += waste_of(run);
  mergers_ = pool_.size();
  merge_area_ = work_area_;
  while (mergers_ > fewest_mergers && waste > most_waste()) {
    --mergers_;
    merge_area_ = pool_.size() * work_area_ / mergers_;
  }
}

// How many runs, from the front, can be merged at once.
size_t Sorter::fan_in(std::span<const Run> runs) const {
  size_t count = 0;
  for (size_t waste = 0; count < runs.size(); ++count) {
    waste += waste_of(runs[count]);
    if (count >= 2 && waste > most_waste()) break;
  }
  return count;
}

void Sorter::visit_shards(std::span<Run> runs, const Visit& visit, bool needs_room) {
  size_t waste = 0;
  uint64_t total_size = 0;
  for (const Run& run : runs) {
    waste += waste_of(run);
    for (const Segment& segment : run) total_size += segment.record_bytes();
  }
  const size_t wanted = std::max(least_shard_weight, 4 * waste);
  ShardCutter cutter(runs, std::max<size_t>(1, std::min(wanted, merge_area_ / 4)));
  pool_.run([&](size_t worker) {
    if (worker >= mergers_) return;
    Lane& lane = lanes_[worker];
    for (ShardPlan plan; !pool_.failed() && cutter.next(plan);) {
      plan.load(lane.buffer_, lane.sort_);
      visit(worker, {plan.index, lane.sort_and_reduce(), plan.size, total_size});
      cutter.finish(plan, needs_room);
    }
  });
}

Run Sorter::merge_to_disk(std::span<Run> runs) {
  std::mutex mutex;
  std::map<uint64_t, Segment> segments;
  const auto spill = [&](size_t worker, const Shard& shard) {
    Segment segment =
        lanes_[worker].writer_.spill(shard.entries, block_weight(merge_area_), compresses_);
    const std::lock_guard lock(mutex);
    segments.emplace(shard.index, std::move(segment));
  };
  visit_shards(runs, spill, true);
  Run merged;
  for (auto& [index, segment] : segments) merged.push_back(std::move(segment));
  return merged;
}

// One pass, which merges no more runs than it must.
std::vector<Run> Sorter::merge_some(std::vector<Run> runs) {
  for (Lane& lane : lanes_) lane.writer_.change_file();
  size_t waste = 0;
  for (const Run& run : runs) waste += waste_of(run);
  std::vector<Run> merged;
  std::span<Run> rest = runs;
  while (rest.size() > 1 && waste > most_waste()) {
    const size_t most = fan_in(rest);
    size_t count = 0;
    for (; count < most && (count < 2 || waste + 2 * waste_of(rest[0]) > most_waste()); ++count)
      waste -= waste_of(rest[count]);
    waste += waste_of(merged.emplace_back(merge_to_disk(rest.first(count))));
    for (Run& run : rest.first(count)) {
      for (Segment& segment : std::exchange(run, {})) segment.forget_before(segment.size(), true);
    }
    rest = rest.subspan(count);
  }
  std::ranges::move(merged, std::back_inserter(runs));
  runs.erase(runs.begin(), runs.end() - std::ssize(merged) - std::ssize(rest));
  return runs;
}

void Sorter::merge(const Visit& visit, bool visits_spill) {
  const auto free_buffers = [](Lane& lane) {
    lane.buffer_ = {};
    lane.sort_ = {};
  };
  pool_.for_each_worker([&](size_t worker) {
    Lane& lane = lanes_[worker];
    if (lane.sort_.size() > 0) lane.close_run(false);
    free_buffers(lane);
  });
  std::vector<Run> runs;
  for (Lane& lane : lanes_) std::ranges::move(lane.runs_, std::back_inserter(runs));

  choose_mergers(runs);
  for (merge_passes_ = 1; fan_in(runs) < runs.size(); ++merge_passes_)
    runs = merge_some(std::move(runs));
  visit_shards(runs, visit, visits_spill);
  for (Lane& lane : lanes_) {
    free_buffers(lane);
    lane.writer_.change_file();
  }
}

uint64_t Sorter::removed() const {
  uint64_t total = 0;
  for (const Lane& lane : lanes_) total += lane.removed_;
  return total;
}

uint64_t Sorter::bytes_spilled() const {
  uint64_t total = 0;
  for (const Lane& lane : lanes_) total += lane.writer_.bytes_spilled();
  return total;
}

}  // namespace mrclean
