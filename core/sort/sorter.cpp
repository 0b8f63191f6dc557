#include "core/sort/sorter.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>

#include "core/base/pages.h"
#include "core/sort/shard_cutter.h"

// The memory is divided into a work area for each worker, in which it sorts, and a common store for
// finished runs. Runs that do not fit the store go to disk.
//
// Runs are merged by cutting their keys into ranges, called shards, which are sorted anew side by
// side. A shard is read in whole blocks, so it also holds up to a block of each run that lies
// outside its range. That overlap is what limits how many runs can be merged at once. Where there
// are more, some are first merged into longer runs on disk.
namespace mrclean {
namespace {

constexpr size_t mebibyte = size_t{1} << 20;
constexpr size_t least_shard_weight = mebibyte;

// The work area is nearly all of a small share of memory, and a quarter of a large one.
size_t work_area_of(size_t share) {
  constexpr size_t ample = 32 * mebibyte;
  constexpr size_t most = 1024 * mebibyte;
  const size_t nearly_all = share - share / 8;
  return std::clamp(share / 4, std::min(nearly_all, ample), most);
}

size_t size_of(std::span<const SortEntry> entries) {
  size_t size = 0;
  for_each_record(entries, [&](SortRecord record) { size += record.bytes().size(); });
  return size;
}

// A run shares its spill file with others, so its part of that is given back explicitly.
void discard(Run& run) {
  for (Segment& segment : run)
    segment.release(segment.retire_before(segment.size(), /*needs_room=*/true));
  run.clear();
}

}  // namespace

Sorter::Lane::Lane(Sorter& sorter, const std::string& spill_folder)
    : sorter_(sorter), writer_(spill_folder) {}

void Sorter::Lane::make_room(size_t size) {
  if (sort_.size() > 0) close_run(/*more_follows=*/true);
  most_bytes_ = spills_ ? sorter_.work_area_ : sorter_.memory_run_size(runs_.size());
  most_weight_ = std::min(sorter_.work_area_, 2 * most_bytes_);
  // What close_run kept is in buffer_ but has no entries yet, since the buffer may move here.
  buffer_.reserve(std::max(most_weight_, buffer_.size() + size));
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

// The entries may be views of the buffer, so they are copied out first.
void Sorter::Lane::keep_in_buffer(std::span<const SortEntry> entries) {
  Bytes kept;
  for (const SortEntry& entry : entries) kept.append(entry.record.bytes());
  buffer_.clear();
  buffer_.append(kept.view());
}

void Sorter::Lane::close_run(bool more_follows) {
  constexpr size_t bytes_for_each_index_byte = 16;
  const size_t added = sort_.size();
  const std::span<const SortEntry> sorted = sort_and_reduce();
  // Measuring the records costs a pass over them, which pays only if few are left.
  const size_t size = sorted.size() > added / 2 ? buffer_.size() : size_of(sorted);
  const size_t weight = size + sorted.size() * sort_overhead;
  // If the reducer has left very little, that can stay and meet the records to come.
  const bool is_little_left = sorted.size() < added && weight < most_weight_ / 8;
  if (more_follows && is_little_left) return keep_in_buffer(sorted);

  const size_t with_index = size + size / bytes_for_each_index_byte;
  const bool fits = sorter_.claim_memory(with_index);
  if (!fits) spills_ = true;
  sorter_.count_run(with_index);
  const size_t block_weight = sorter_.block_weight(weight);
  Run& run = runs_.emplace_back();
  run.push_back(fits ? writer_.keep(sorted, with_index, block_weight)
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
// whole huge pages, so each run holds on to a page that is partly used up. Runs therefore grow with
// the input, to keep their number down.
size_t Sorter::memory_run_size(size_t runs_so_far) const {
  constexpr size_t runs_for_each_worker = 20;
  constexpr size_t fewest_pages = 3;
  constexpr size_t most_planned_pages = 6;
  constexpr size_t runs_between_growth = 32;
  constexpr size_t room_for_index = size_t{64} << 10;  // so that a run fills whole pages
  constexpr double share_done_of_pipe = 0.5;

  const size_t wanted_runs = runs_for_each_worker * std::max<size_t>(2, pool_.size());
  const double done = input_.share_done != nullptr ? input_.share_done->load() : 0;
  const double expected = static_cast<double>(run_bytes_) / (done > 0 ? done : share_done_of_pipe);
  const size_t planned_pages = std::clamp(static_cast<size_t>(expected) / wanted_runs / huge_page,
                                          fewest_pages, most_planned_pages);
  const size_t grown_pages = fewest_pages * (1 + runs_so_far / runs_between_growth);
  return std::max(planned_pages, grown_pages) * huge_page - room_for_index;
}

// Two sets of runs may be on disk at once, and together they may take three times the input. So
// runs are compressed once they pass one and a half times the text that was read.
void Sorter::count_run(size_t size) {
  const uint64_t input_size = input_.text_read != nullptr ? input_.text_read->load() : 0;
  run_bytes_ += size;
  if (input_size > 0 && run_bytes_ > input_size + input_size / 2) compresses_ = true;
}

bool Sorter::claim_memory(size_t size) {
  size_t left = run_memory_;
  while (left >= size) {
    if (run_memory_.compare_exchange_weak(left, left - size)) return true;
  }
  return false;
}

size_t Sorter::block_weight(size_t run_weight) const {
  constexpr size_t most_blocks_in_run = 2048;
  constexpr size_t small_block = 2048;
  constexpr size_t small_compressed_block = size_t{32} << 10;  // smaller ones compress badly
  // In a tiny work area blocks are smaller still, so that many runs can be merged at once.
  const size_t least = std::min(small_block, work_area_ / 64);
  const size_t least_compressed = std::min(small_compressed_block, work_area_ / 128);
  return std::max({run_weight / most_blocks_in_run, least, compresses_ ? least_compressed : 0});
}

// A shard holds up to a block of the run beyond its weight: one that lies partly outside its range,
// or one that begins with its last key.
size_t Sorter::overlap_of(const Run& run) const {
  const bool has_equal_keys = reducer_ != nullptr && reducer_->meets_equal_keys();
  size_t largest = 2 * Block::longest_index_key;
  for (const Segment& segment : run) {
    const size_t block = has_equal_keys ? segment.largest_block() : segment.largest_shared_block();
    largest = std::max(largest, block);
  }
  return largest;
}

size_t Sorter::overlap_of(std::span<const Run> runs) const {
  size_t overlap = 0;
  for (const Run& run : runs) overlap += overlap_of(run);
  return overlap;
}

size_t Sorter::most_overlap() const { return merge_area_ / 8; }

// More threads make more runs, and each has less room to merge them in. So that this costs no
// further pass, some workers sit the merge out and leave their room to the others.
void Sorter::choose_mergers(std::span<const Run> runs) {
  constexpr size_t fewest_mergers = 2;
  const size_t overlap = overlap_of(runs);
  mergers_ = pool_.size();
  merge_area_ = work_area_;
  while (mergers_ > fewest_mergers && overlap > most_overlap()) {
    --mergers_;
    merge_area_ = pool_.size() * work_area_ / mergers_;
  }
}

// How many runs, from the front, can be merged at once.
size_t Sorter::fan_in(std::span<const Run> runs) const {
  size_t count = 0;
  size_t overlap = 0;
  for (; count < runs.size(); ++count) {
    overlap += overlap_of(runs[count]);
    if (count >= 2 && overlap > most_overlap()) break;
  }
  return count;
}

void Sorter::visit_shards(std::span<Run> runs, const Visit& visit, bool needs_room) {
  uint64_t total_size = 0;
  for (const Run& run : runs) {
    for (const Segment& segment : run) total_size += segment.record_bytes();
  }
  // A shard should be mostly its own records, and leave most of the area to what is made of them.
  const size_t wanted = std::max(least_shard_weight, 4 * overlap_of(runs));
  ShardCutter cutter(runs, std::max<size_t>(1, std::min(wanted, merge_area_ / 4)));
  pool_.run([&](size_t worker) {
    if (worker >= mergers_) return;
    Lane& lane = lanes_[worker];
    ShardPlan plan;
    while (!pool_.failed() && cutter.next(plan)) {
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
  visit_shards(runs, spill, /*needs_room=*/true);
  Run merged;
  for (auto& [index, segment] : segments) merged.push_back(std::move(segment));
  return merged;
}

// Makes one pass, which merges no more runs than it must. Returns all the runs that are left.
std::vector<Run> Sorter::merge_some(std::vector<Run> runs) {
  for (Lane& lane : lanes_) lane.writer_.change_file();
  size_t overlap = overlap_of(runs);
  std::vector<Run> merged;
  std::span<Run> rest = runs;
  while (rest.size() > 1 && overlap > most_overlap()) {
    const size_t most = fan_in(rest);
    const size_t expected_of_merged = 2 * overlap_of(rest.front());
    size_t count = 0;
    while (count < most && (count < 2 || overlap + expected_of_merged > most_overlap())) {
      overlap -= overlap_of(rest[count]);
      ++count;
    }
    merged.push_back(merge_to_disk(rest.first(count)));
    overlap += overlap_of(merged.back());
    for (Run& run : rest.first(count)) discard(run);
    rest = rest.subspan(count);
  }
  std::vector<Run> left;
  std::ranges::move(rest, std::back_inserter(left));
  std::ranges::move(merged, std::back_inserter(left));
  return left;
}

void Sorter::merge(const Visit& visit, bool visits_spill) {
  const auto free_buffers = [](Lane& lane) {
    lane.buffer_ = {};
    lane.sort_ = {};
  };
  pool_.for_each_worker([&](size_t worker) {
    Lane& lane = lanes_[worker];
    if (lane.sort_.size() > 0) lane.close_run(/*more_follows=*/false);
    free_buffers(lane);
  });
  std::vector<Run> runs;
  for (Lane& lane : lanes_) std::ranges::move(lane.runs_, std::back_inserter(runs));

  choose_mergers(runs);
  merge_passes_ = 1;
  while (fan_in(runs) < runs.size()) {
    runs = merge_some(std::move(runs));
    ++merge_passes_;
  }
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
