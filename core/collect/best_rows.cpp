#include <algorithm>
#include <array>

#include "core/collect/collectors.h"
#include "core/collect/partition_key.h"
#include "core/collect/repeat_filter.h"

// Both --dedupe and --top. Each group's rows are sorted, and the reducer keeps the first of them.
//
//   key    | partition | sort keys | position |
//   value  | size of the position, if there are sort keys | packed row |
//
// To keep the last rows instead, all the bytes after the partition are inverted.
namespace mrclean {
namespace {

void invert(std::span<char> bytes) {
  for (char& byte : bytes) byte = static_cast<char>(~byte);
}

class BestRowsCollector final : public Collector, private Reducer {
 public:
  BestRowsCollector(BestRows wanted, Carried carried)
      : wanted_(std::move(wanted)), carried_(std::move(carried)) {}

  void start(Workspace space) override {
    if (wanted_.merges && wanted_.order.empty() && !wanted_.keeps_last) {
      filters_.resize(space.pool.size(), RepeatFilter(space.take_table_memory()));
    }
    cuts_.resize(space.pool.size());
    rows_ = {wanted_.keys, *carried_};
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<HashedKey> groups = hash_columns(batch, wanted_.keys);
    std::array<bool, most_rows> is_keyless{};
    if (!wanted_.whole_row.empty()) tell_keyless_rows_apart(batch, groups, is_keyless);
    if (!filters_.empty() && filters_[worker].wants(batch)) filters_[worker].sift(batch, groups);
    const std::span<const std::string_view> ranks = make_row_keys(batch, wanted_.order);
    const PartitionedRows::Writer packer(rows_, batch);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      char* start = lane.room(partition_overhead + groups[row].key.size() + ranks[row].size() +
                              position_size_bytes + packer.longest(row));
      char* rank = write_partition(start, groups[row], /*has_tail=*/is_keyless[row]);
      char* key_end = copy_padded(rank, ranks[row]);
      if (wanted_.keeps_last) invert({rank, key_end});
      char* value =
          wanted_.order.empty() ? key_end : store(key_end, position_size(batch.position(row)));
      lane.add({start, key_end}, packer.pack(value, row));
    }
  }

  void end_rows(size_t worker) override {
    if (!filters_.empty()) filters_[worker] = RepeatFilter(0);
  }

  // The reducer has cut each group within the shard. Only the first can go on from earlier shards.
  void carry_over(size_t worker, const Shard& shard) override {
    const size_t continuing = count_leading(last_group_, shard.entries);
    const size_t kept = std::min<uint64_t>(continuing, wanted_.limit - last_group_rows_);
    cuts_[worker] = {.from = kept, .to = continuing};
    last_group_rows_ += kept;
    if (continuing == shard.entries.size()) return;
    last_group_ = partition_of(shard.entries.back().record);
    last_group_rows_ = count_trailing(last_group_, shard.entries);
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    const auto [cut_from, cut_to] = cuts_[worker];
    count_removed(cut_to - cut_from, batch.tally());
    for (const auto entries : {shard.entries.first(cut_from), shard.entries.subspan(cut_to)}) {
      for_each_record(entries, [&](SortRecord record) {
        const size_t before_row = wanted_.order.empty() ? 0 : position_size_bytes;
        rows_.unpack(record, record.value().data() + before_row, batch);
        batch.add_row(position_in(record));
        if (batch.room() == 0) flush();
      });
    }
  }

  void count_removed(uint64_t count, Tally& tally) const override {
    if (wanted_.merges) {
      tally.merged += count;
    } else {
      tally[Reason::filter].count += count;
    }
  }

  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  // The entries of a shard that must go.
  struct Cut {
    size_t from = 0;
    size_t to = 0;
  };

  Position position_in(SortRecord record) const {
    const char* start = wanted_.order.empty() ? partition_of(record).end()
                                              : record.key().end() - record.value().front();
    if (!wanted_.keeps_last) return read_position(start);
    std::array<char, longest_position + sizeof(uint64_t)> position{};  // it is read by words
    invert({position.data(), std::copy(start, record.key().end(), position.data())});
    return read_position(position.data());
  }

  // A row whose keys are all null gets its whole text as the tail of its key, so that it is merged
  // only with its exact repeats.
  void tell_keyless_rows_apart(Batch& batch, std::span<HashedKey> groups,
                               std::span<bool> is_keyless) const {
    const Packer keys(batch, wanted_.keys);
    std::optional<Packer> packer;
    const Field* first = batch.text(wanted_.keys.front());
    const Type& first_type = batch.type(wanted_.keys.front());
    for (const Row row : batch.rows()) {
      const auto is_null = [&](Slot key) { return batch.type(key).is_null(batch.text(key)[row]); };
      if (!first_type.is_null(first[row]) || !std::ranges::all_of(wanted_.keys, is_null)) continue;
      if (!packer) packer.emplace(batch, wanted_.whole_row);
      char* out = batch.arena().room(keys.longest(row) + packer->longest(row));
      char* tail = keys.pack_text(out, row);
      const std::string_view key = batch.arena().keep(packer->pack_text(tail, row));
      // The hash is inverted, so that the filter tells it from a row with these bytes for a key.
      groups[row] = {key, ~hash_of(key)};
      is_keyless[row] = true;
      ++batch.tally().events[events::keyless_rows].count;
    }
  }

  bool meets_equal_keys() const override { return false; }

  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    uint64_t rank = 0;
    std::string_view group = Field().text();
    for_each_record(sorted, [&](SortRecord record) {
      const std::string_view partition = partition_of(record);
      rank = equal_padded(group, partition) ? rank + 1 : 0;
      group = partition;
      if (rank < wanted_.limit) sorted[kept++].record = record;
    });
    return kept;
  }

  BestRows wanted_;
  Carried carried_;
  PartitionedRows rows_;
  std::vector<RepeatFilter> filters_;
  std::vector<Cut> cuts_;         // for each worker
  std::string last_group_;        // the partition in which the shards so far end
  uint64_t last_group_rows_ = 0;  // that have been kept
};

}  // namespace

std::unique_ptr<Collector> make_best_rows(BestRows wanted, Carried carried) {
  return std::make_unique<BestRowsCollector>(std::move(wanted), std::move(carried));
}

}  // namespace mrclean
