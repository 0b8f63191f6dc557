#include "core/collect/collectors.h"
#include "core/collect/group_figures.h"
#include "core/collect/partition_key.h"

namespace mrclean {
namespace {

// A group whose aggregates need all of its values. Its only records are those of its figures. Its
// row is given where the next group begins, which may be in a later shard.
class SortedGroup final : public Collector {
 public:
  explicit SortedGroup(Grouping grouping)
      : grouping_(std::move(grouping)), figures_(grouping_.aggregations, grouping_.keys) {}

  void start(Workspace space) override {
    figures_.start(space, *this);
    starts_.resize(space.pool.size());
    last_groups_.resize(space.pool.size());
    start_sorter(space, &figures_);
  }

  void add(size_t worker, Batch& batch) override {
    figures_.add(worker, batch, hash_columns(batch, grouping_.keys));
  }

  void end_rows(size_t worker) override { figures_.end_rows(worker); }

  void summarize(size_t worker, const Shard& shard) override {
    if (shard.entries.empty()) return;
    LastGroup& last = last_groups_[worker];
    last.partition = partition_of(shard.entries.back().record);
    last.entry_count = count_trailing(last.partition, shard.entries);
    last.figures = figures_.summarize(shard.entries.last(last.entry_count), last.partition);
  }

  void carry_over(size_t worker, const Shard& shard) override {
    if (shard.entries.empty()) return;
    const LastGroup& last = last_groups_[worker];
    // A shard within one group gives no row.
    if (last.partition != open_.partition.view()) {
      starts_[worker] = std::exchange(open_, {});
      begin(open_, last.partition);
    }
    figures_.absorb(last.figures, open_.state);
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    constexpr size_t most_batch_bytes = size_t{256} << 10;
    std::optional<OpenGroup> group = std::exchange(starts_[worker], std::nullopt);
    if (!group) return;
    uint64_t position = shard.first_position;
    const auto close = [&] {
      if (group->partition.empty()) return;
      add_row(*group, {position}, batch);
      ++position;
      if (batch.room() == 0 || batch.arena().footprint() > most_batch_bytes) flush();
    };
    const size_t closed = shard.entries.size() - last_groups_[worker].entry_count;
    for_each_record(shard.entries.first(closed), [&](SortRecord record) {
      const std::string_view partition = partition_of(record);
      if (group->partition.empty() || !equal_padded(partition, group->partition.view())) {
        close();
        begin(*group, partition);
      }
      figures_.absorb(record, partition, group->state);
    });
    close();
  }

  void emit_last(uint64_t position, bool had_records, Batch& batch,
                 const Flush& /*flush*/) override {
    if (!had_records && !grouping_.keys.empty()) return;
    if (!had_records) {
      figures_.clear(open_.state);
      ++batch.tally().empty_totals;
    }
    add_row(open_, {position}, batch);
  }

  // The reducer merges values and not rows. Rows are counted by add_row().
  void count_removed(uint64_t /*count*/, Tally& /*tally*/) const override {}
  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  // A group as far as its records have been read.
  struct OpenGroup {
    Bytes partition;  // empty before the first group
    GroupFigures::State state;
  };

  // What a shard adds to its last group. It views the shard's records.
  struct LastGroup {
    std::string_view partition;
    size_t entry_count = 0;
    GroupFigures::Stretch figures;
  };

  void begin(OpenGroup& group, std::string_view partition) const {
    group.partition.clear();
    group.partition.append_padded(partition);
    figures_.clear(group.state);
  }

  void add_row(const OpenGroup& group, Position position, Batch& batch) const {
    const Slots& slots = figures_.result_slots();
    const std::span<Field> results = batch.arena().array<Field>(slots.size());
    figures_.results(group.state, results, batch.arena());

    const size_t key_count = grouping_.keys.size();
    std::string_view keys;
    if (key_count > 0) keys = batch.arena().copy(group_key_in(group.partition.view()));
    for (size_t i = 0; i < key_count; ++i) {
      batch.column(grouping_.key_results[i])[batch.size()] =
          Field(take_key_field(keys, i + 1 == key_count), results[i].kind);
    }
    for (size_t i = key_count; i < slots.size(); ++i)
      batch.column(slots[i])[batch.size()] = results[i];
    const uint64_t row_count = figures_.row_count(group.state);
    if (row_count > 0) batch.tally().merged += row_count - 1;
    batch.add_row(position);
  }

  Grouping grouping_;
  GroupFigures figures_;
  OpenGroup open_;                                // as far as the shards have been carried over
  std::vector<std::optional<OpenGroup>> starts_;  // of each worker's shard, if it gives rows
  std::vector<LastGroup> last_groups_;            // of each worker's shard
};

}  // namespace

std::unique_ptr<Collector> make_sorted_group(Grouping grouping) {
  return std::make_unique<SortedGroup>(std::move(grouping));
}

}  // namespace mrclean
