#include <array>

#include "core/collect/collectors.h"
#include "core/collect/group_tables.h"
#include "core/collect/partition_key.h"
#include "core/collect/running.h"

namespace mrclean {
namespace {

// A group's aggregates must be known at its first row. So the rows are folded in tables as well,
// and the records of those sort before the group's rows:
//
//   | partition |                      | saved states |
//   | partition | sort keys | position | size of the position | running inputs | packed row |
class WindowCollector final : public Collector, private Reducer {
 public:
  WindowCollector(Window window, Carried carried)
      : window_(std::move(window)), carried_(std::move(carried)) {
    for (const Aggregation& each : window_.functions) {
      if (each.function->is_running()) {
        running_.push_back(each);
      } else {
        accumulators_.push_back(each.function->make_accumulator(each));
        results_.push_back(each.result);
      }
    }
  }

  void start(Workspace space) override {
    const auto add_summary = [this](size_t worker, std::string_view packed,
                                    std::string_view saved) {
      Sorter::Lane& lane = sorter().lane(worker);
      char* start = lane.room(partition_overhead + packed.size() + saved.size());
      char* key_end = write_partition(start, {packed, hash_of(packed)});
      lane.add({start, key_end}, copy_padded(key_end, saved));
    };
    if (!results_.empty())
      tables_.emplace(accumulators_, space.pool.size(), space.take_table_memory(), add_summary);
    starts_.resize(space.pool.size());
    rows_ = {window_.keys, *carried_};
    start_sorter(space, results_.empty() ? nullptr : this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<const HashedKey> groups = hash_columns(batch, window_.keys);
    if (tables_) tables_->add(worker, batch, groups);
    const std::span<const std::string_view> ranks = make_row_keys(batch, window_.order);
    const RunningFunctions::Writer inputs(running_, batch);
    const PartitionedRows::Writer packer(rows_, batch);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      char* start = lane.room(partition_overhead + groups[row].key.size() + ranks[row].size() + 1 +
                              inputs.longest(row) + packer.longest(row));
      char* key_end = copy_padded(write_partition(start, groups[row]), ranks[row]);
      lane.add(
          {start, key_end},
          packer.pack(inputs.pack(store(key_end, position_size(batch.position(row))), row), row));
    }
  }

  void end_rows(size_t worker) override {
    if (tables_) tables_->finish(worker);
  }

  // Only the shard's last group can go on in the next.
  void carry_over(size_t worker, const Shard& shard) override {
    starts_[worker] = open_;
    if (shard.entries.empty()) return;
    const std::string_view last = partition_of(shard.entries.back().record);
    OpenGroup next = open_ && open_->partition == last
                         ? *open_
                         : OpenGroup{std::string(last), {}, std::vector<State>(running_.size())};
    auto entries = shard.entries.last(count_trailing(last, shard.entries));
    if (is_summary(entries.front().record)) {
      next.summary = std::make_shared<Bytes>(entries.front().record.bytes());
      entries = entries.subspan(1);
    }
    if (running_.size() > 0)
      for_each_record(entries, [&](SortRecord record) {
        running_.advance(record.value().data() + 1, next.states, nullptr, {});
      });
    next.texts = std::make_shared<Arena>();
    for (State& state : next.states)
      state.field = Field(next.texts->copy(state.field.text()), state.field.kind);
    open_ = std::make_shared<OpenGroup>(std::move(next));
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    constexpr size_t most_result_bytes = size_t{256} << 10;
    const std::shared_ptr<const OpenGroup>& start = starts_[worker];
    std::string_view group = start ? std::string_view(start->partition) : Field().text();
    std::vector<State> states = start ? start->states : std::vector<State>();
    const char* totals =
        start && start->summary ? SortRecord(start->summary->data()).value().data() : nullptr;
    std::vector<Field> results(results_.size());
    std::vector<Number> numbers(running_.size() * most_rows);
    std::vector<Number*> columns;
    for (size_t i = 0; i < running_.size(); ++i) columns.push_back(&numbers[i * most_rows]);
    bool has_results = false;
    size_t result_bytes = 0;
    uint64_t position = shard.first_position;
    const auto flush_all = [&] {
      running_.set_numbers(batch, columns);
      flush();
      has_results = false;
      result_bytes = 0;
    };

    for_each_record(shard.entries, [&](SortRecord record) {
      if (partition_of(record) != group) {
        group = partition_of(record);
        states.assign(running_.size(), {});
        has_results = false;
      }
      if (is_summary(record)) return void(totals = record.value().data());
      const char* saved = totals;
      for (size_t i = 0; i < results_.size(); ++i) {
        if (!has_results) accumulators_[i].results({&saved, 1}, &results[i], batch.arena());
        result_bytes += (batch.column(results_[i])[batch.size()] = results[i]).size;
      }
      has_results = true;
      const char* value = record.value().data();
      rows_.unpack(record, running_.advance(value + 1, states, &batch, columns), batch);
      for (const State& state : states) result_bytes += state.field.size;
      batch.add_row(window_.keys.empty() ? Position{position++} : read_position(value - *value));
      if (batch.room() == 0 || result_bytes > most_result_bytes) flush_all();
    });
    flush_all();
  }

  void count_removed(uint64_t /*count*/, Tally& /*tally*/) const override {}
  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  using State = RunningFunctions::State;

  // A group as far as some shard's end.
  struct OpenGroup {
    std::string partition;
    std::shared_ptr<const Bytes> summary;  // a record
    std::vector<State> states;
    std::shared_ptr<Arena> texts{};  // of those
  };

  static bool is_summary(SortRecord record) {
    return record.key().size() == partition_of(record).size();
  }

  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override {
    return accumulators_.reduce(sorted, arena);
  }

  Window window_;
  Carried carried_;
  PartitionedRows rows_;
  RunningFunctions running_;
  Accumulators accumulators_;
  Slots results_;  // of those
  std::optional<GroupTables> tables_;
  std::shared_ptr<const OpenGroup> open_;
  std::vector<std::shared_ptr<const OpenGroup>> starts_;  // of each worker's shard
};

}  // namespace

std::unique_ptr<Collector> make_window(Window window, Carried carried) {
  return std::make_unique<WindowCollector>(std::move(window), std::move(carried));
}

}  // namespace mrclean
