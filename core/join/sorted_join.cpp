#include "core/collect/partition_key.h"
#include "core/join/join.h"

// The rows of both sides go through one sorter, in which each key's table rows come first:
//
//   the table's  | partition | 0 | position |              | packed fields |
//   the input's  | partition | 1 | sort keys | position |  | size of the position | packed row |
//
// Each input row is then paired with the table rows just before it. Where a key's rows span shards,
// its table rows are set aside, on disk if they are many. Each row that is made gets a rank, by
// which a second sort restores the order:
//
//   | 0 | the input row's sort keys and position | the table row's position, if there is one |
//   | 1 | the table row's position |    if it has no match, in a full join
namespace mrclean {
namespace {

enum class Side : uint8_t { table, input };
enum class RankLead : uint8_t { input_row, table_row_alone };

// The table rows of a key that goes on from one shard to the next. They are read only once they are
// all there, since they sort before anything that needs them.
class RowsSetAside {
 public:
  explicit RowsSetAside(const std::string& spill_folder) : spilled_(spill_folder) {}

  void add(const TableRow& row) {
    constexpr size_t most_held = size_t{256} << 10;
    row.append_to(held_);
    if (held_.size() < most_held) return;
    spilled_.write(held_.view());
    held_.clear();
  }

  // A row lives only until `visit` returns.
  template <typename Visit>
  void for_each(Visit visit) const {
    spilled_.for_each_block([&](std::string_view rows) { for_each_table_row(rows, visit); });
    for_each_table_row(held_.view(), visit);
  }

 private:
  SpillBuffer spilled_;
  Bytes held_;
};

// What is known of one key. Its table rows are either set aside or in the shard.
struct KeyRows {
  std::string_view partition = Field().text();
  uint64_t count = 0;  // of the table's rows
  bool has_input = false;
  std::shared_ptr<RowsSetAside> set_aside{};
  std::span<const SortEntry> in_shard{};
  std::shared_ptr<const Bytes> own_partition{};  // holds `partition` once it outlives its shard
};

Side side_of(SortRecord record, std::string_view partition) {
  return static_cast<Side>(record.key()[partition.size()]);
}

std::string_view rank_of(SortRecord record, std::string_view partition) {
  return record.key().substr(partition.size() + sizeof(Side));
}

TableRow table_row_in(SortRecord record, std::string_view partition) {
  return {Field().text(), rank_of(record, partition), record.value()};
}

class SortedJoin final : public Collector {
 public:
  SortedJoin(Join join, const JoinTable& table, Slot rank, std::vector<SortKey> order,
             Carried carried)
      : join_(std::move(join)),
        table_(table),
        rank_(rank),
        order_(std::move(order)),
        carried_(std::move(carried)) {}

  void start(Workspace space) override {
    spill_folder_ = space.spill_folder;
    starts_.resize(space.pool.size());
    rows_ = {join_.keys, *carried_};
    // The table is not among the text that the job reads, by which the sorter would judge its runs.
    space.input = {};
    start_sorter(space, nullptr);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<const HashedKey> keys = hash_columns(batch, join_.keys);
    const std::span<const std::string_view> ranks = make_row_keys(batch, order_);
    const PartitionedRows::Writer packer(rows_, batch);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      char* start = lane.room(record_overhead + keys[row].key.size() + ranks[row].size() +
                              packer.longest(row));
      char* side = write_partition(start, keys[row]);
      char* key_end = copy_padded(store(side, Side::input), ranks[row]);
      char* packed = store(key_end, position_size(batch.position(row)));
      lane.add({start, key_end}, packer.pack(packed, row));
    }
  }

  void end_rows(size_t worker) override {
    Sorter::Lane& lane = sorter().lane(worker);
    table_.for_each_row(worker, starts_.size(), [&](const TableRow& row) {
      if (join_.kind != JoinKind::full && is_empty_key(row.key, join_.keys.size())) return;
      char* start =
          lane.room(record_overhead + row.key.size() + row.rank.size() + row.fields.size());
      char* side = write_partition(start, {row.key, hash_of(row.key)});
      char* key_end = copy_padded(store(side, Side::table), row.rank);
      lane.add({start, key_end}, copy_padded(key_end, row.fields));
    });
  }

  void carry_over(size_t worker, const Shard& shard) override {
    const size_t continuing = count_leading(open_.partition, shard.entries);
    set_aside(shard.entries.first(continuing));
    starts_[worker] = open_;
    if (continuing == shard.entries.size()) return;
    const auto partition = std::make_shared<const Bytes>(partition_of(shard.entries.back().record));
    open_ = {.partition = partition->view(),
             .set_aside = std::make_shared<RowsSetAside>(spill_folder_),
             .own_partition = partition};
    set_aside(shard.entries.last(count_trailing(open_.partition, shard.entries)));
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    Emitter emitter{*this, batch, flush};
    KeyRows key = std::exchange(starts_[worker], {});
    const SortEntry* entry = shard.entries.data();
    for_each_record(shard.entries, [&](SortRecord record) {
      const std::string_view partition = partition_of(record);
      if (!equal_padded(partition, key.partition)) {
        emitter.end_key(key);
        key = {.partition = partition, .in_shard = {entry, 0}};
      }
      ++entry;
      if (side_of(record, partition) == Side::input) {
        key.has_input = true;
        emitter.add_input_row(record, key);
      } else if (!key.set_aside) {
        count_table_row(key);
        key.in_shard = {key.in_shard.data(), key.count};
      }
    });
  }

  void emit_last(uint64_t /*position*/, bool /*had_records*/, Batch& batch,
                 const Flush& flush) override {
    Emitter{*this, batch, flush}.end_key(open_);
  }

  const Sink* second_source() const override { return &table_; }
  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  static constexpr size_t record_overhead = partition_overhead + sizeof(Side) + position_size_bytes;

  // Makes the rows of one shard.
  struct Emitter {
    const SortedJoin& owner;
    Batch& batch;
    const Flush& flush;
    size_t bytes = 0;  // of the batch's rows, which may share their text

    void add_input_row(SortRecord record, const KeyRows& key) {
      const Join& join = owner.join_;
      const bool has_match = key.count > 0 && !owner.matches_nothing(key);
      // The rank gives the order, but lists tell the rows of one record apart by their positions.
      // The row's own part goes in the high half, and the low half counts its matches.
      constexpr int match_bits = 32;
      Position position = position_of(record);
      position.part <<= match_bits;
      const auto add_pair = [&](const TableRow* match) {
        owner.rows_.unpack(record, record.value().data() + position_size_bytes, batch);
        bytes += record.bytes().size();
        add_row(RankLead::input_row, rank_of(record, key.partition), match, has_match, position);
        ++position.part;
      };
      if (!has_match || !join.adds_columns()) return add_pair(nullptr);
      batch.tally().rows_added += key.count - 1;
      for_each_match(key, [&](const TableRow& match) { add_pair(&match); });
    }

    // In a full join, the table rows that nothing has matched are rows of their own.
    void end_key(const KeyRows& key) {
      const Join& join = owner.join_;
      if (join.kind != JoinKind::full || key.count == 0) return;
      if (key.has_input && !owner.matches_nothing(key)) return;
      batch.tally().rows_added += key.count;
      for_each_match(key, [&](const TableRow& row) {
        for (const Slot slot : *owner.carried_) put(slot, Field(FieldKind::null));
        const char* keys = unpack_row(row.fields.data(), join.added, batch);
        unpack_row(keys, join.keys, batch);
        add_row(RankLead::table_row_alone, Field().text(), &row, /*has_match=*/true,
                read_position(row.rank.data()));
      });
    }

    template <typename Visit>
    void for_each_match(const KeyRows& key, Visit visit) {
      if (key.set_aside) {
        key.set_aside->for_each([&](TableRow row) {
          row.fields = batch.arena().copy(row.fields);
          visit(row);
        });
      }
      for (const SortEntry& entry : key.in_shard) visit(table_row_in(entry.record, key.partition));
    }

    void put(Slot slot, Field field) { batch.column(slot)[batch.size()] = field; }

    // `match` is the table row whose fields the row gains, or null.
    void add_row(RankLead lead, std::string_view input_rank, const TableRow* match, bool has_match,
                 Position position) {
      constexpr size_t most_bytes = size_t{256} << 10;
      char* rank = batch.arena().room(sizeof lead + input_rank.size() + longest_position);
      rank = copy_padded(store(rank, lead), input_rank);
      if (match != nullptr) rank = copy_padded(rank, match->rank);
      put(owner.rank_, Field(batch.arena().keep(rank)));
      put(owner.join_.matched, has_match ? match_mark() : Field(FieldKind::null));
      if (match != nullptr) {
        unpack_row(match->fields.data(), owner.join_.added, batch);
        bytes += match->fields.size();
      } else {
        for (const Slot slot : owner.join_.added) put(slot, Field(FieldKind::null));
      }
      batch.add_row(position);
      if (batch.room() > 0 && bytes < most_bytes) return;
      flush();
      bytes = 0;
    }
  };

  bool matches_nothing(const KeyRows& key) const {
    return is_empty_key(group_key_in(key.partition), join_.keys.size());
  }

  void count_table_row(KeyRows& key) const {
    ++key.count;
    if (key.count > 1 && join_.refuses_repeats)
      join_.refuse_repeated_key(group_key_in(key.partition));
  }

  // Takes in the next entries of the open key.
  void set_aside(std::span<const SortEntry> entries) {
    for (const SortEntry& entry : entries) {
      if (side_of(entry.record, open_.partition) == Side::input) {
        open_.has_input = true;
        return;
      }
      count_table_row(open_);
      if (join_.adds_columns()) open_.set_aside->add(table_row_in(entry.record, open_.partition));
    }
  }

  Join join_;
  const JoinTable& table_;
  Slot rank_;
  std::vector<SortKey> order_;
  Carried carried_;
  PartitionedRows rows_;
  std::string spill_folder_;
  KeyRows open_;                 // the last key of the shards that have been carried over
  std::vector<KeyRows> starts_;  // the key that each worker's shard may go on with
};

}  // namespace

std::unique_ptr<Collector> make_sorted_join(Join join, const JoinTable& table, Slot rank,
                                            std::vector<SortKey> order, Carried carried) {
  return std::make_unique<SortedJoin>(std::move(join), table, rank, std::move(order),
                                      std::move(carried));
}

}  // namespace mrclean
