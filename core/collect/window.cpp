#include <algorithm>

#include "core/collect/collectors.h"
#include "core/collect/group_figures.h"
#include "core/collect/partition_key.h"
#include "core/collect/running.h"

// A group's aggregates must be known at its first row, so the records of its figures sort before
// its rows. A row's record is:
//
//   key    | partition | after_all_tags, if there are series | sort keys | position |
//   value  | size of the position | inputs of next() | running inputs | packed row |
//
// A group may go on from one shard to the next, so each shard starts from the state in which the
// one before it has left its last group. For next(), a shard also leaves its last row to the next.
namespace mrclean {
namespace {

// A group as far as its records have been read.
struct OpenGroup {
  Bytes partition{Field().text()};  // empty before the first group
  GroupFigures::State figures;
  PackedRunningFunctions::States running;
  Bytes held_row;  // a record that is not yet written, or empty
};

// What a shard adds to its last group. It views the shard's records.
struct LastGroup {
  std::string_view partition;
  GroupFigures::Stretch figures;
  PackedRunningFunctions::Summaries running;
};

const char* inputs_of_next(SortRecord row) { return row.value().data() + position_size_bytes; }

class WindowCollector final : public Collector {
 public:
  WindowCollector(Window window, Carried carried)
      : window_(std::move(window)), carried_(std::move(carried)), figures_(window_.functions) {
    for (const Aggregation& each : window_.functions) {
      if (each.function->method == AggregateFunction::Method::next) {
        next_inputs_.push_back(each.input);
        next_results_.push_back(each.result);
      } else if (each.function->is_running()) {
        running_.push_back(each);
      }
    }
  }

  void start(Workspace space) override {
    figures_.start(space, *this);
    starts_.resize(space.pool.size());
    last_groups_.resize(space.pool.size());
    rows_ = {window_.keys, *carried_};
    start_sorter(space, figures_.empty() ? nullptr : &figures_);
  }

  void add(size_t worker, Batch& batch) override {
    constexpr size_t overhead =
        partition_overhead + sizeof ValueSeries::after_all_tags + position_size_bytes;
    const std::span<const HashedKey> groups = hash_columns(batch, window_.keys);
    figures_.add(worker, batch, groups);
    const std::span<const std::string_view> ranks = make_row_keys(batch, window_.order);
    const Packer next_inputs(batch, next_inputs_);
    const PackedRunningFunctions::Writer running_inputs(running_, batch);
    const PartitionedRows::Writer packer(rows_, batch);
    Sorter::Lane& lane = sorter().lane(worker);
    for (const Row row : batch.rows()) {
      char* start =
          lane.room(overhead + groups[row].key.size() + ranks[row].size() +
                    next_inputs.longest(row) + running_inputs.longest(row) + packer.longest(row));
      char* key_end = write_partition(start, groups[row]);
      if (figures_.has_series()) key_end = store(key_end, ValueSeries::after_all_tags);
      key_end = copy_padded(key_end, ranks[row]);
      char* end = store(key_end, position_size(batch.position(row)));
      end = next_inputs.pack(end, row);
      end = running_inputs.pack(end, row);
      lane.add({start, key_end}, packer.pack(end, row));
    }
  }

  void end_rows(size_t worker) override { figures_.end_rows(worker); }

  void summarize(size_t worker, const Shard& shard) override {
    if (shard.entries.empty()) return;
    LastGroup& last = last_groups_[worker];
    last.partition = partition_of(shard.entries.back().record);
    const auto entries = shard.entries.last(count_trailing(last.partition, shard.entries));
    const auto first_row = std::ranges::partition_point(entries, [&](const SortEntry& entry) {
      return figures_.owns(entry.record, last.partition);
    });
    last.figures = figures_.summarize({entries.begin(), first_row}, last.partition);
    last.running.assign(running_.size(), {});
    if (running_.size() == 0) return;
    const auto end = entries.end() - (holds_last_row(shard) ? 1 : 0);
    for_each_record({first_row, end}, [&](SortRecord row) { summarize_row(row, last.running); });
  }

  void carry_over(size_t worker, const Shard& shard) override {
    if (shard.entries.empty()) return;
    starts_[worker] = open_;
    const LastGroup& last = last_groups_[worker];
    if (last.partition != open_.partition.view()) {
      begin(open_, last.partition);
    } else if (!open_.held_row.empty()) {
      PackedRunningFunctions::Summaries held(running_.size());
      summarize_row(SortRecord(open_.held_row.data()), held);
      running_.skip(open_.running, held);
    }
    figures_.absorb(last.figures, open_.figures);
    running_.skip(open_.running, last.running);
    open_.held_row = holds_last_row(shard) ? Bytes(shard.entries.back().record.bytes()) : Bytes();
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    if (shard.entries.empty()) return;
    Emitter emitter(*this, starts_[worker], shard.first_position, batch, flush);
    emitter.take_held_row(&shard.entries.front());
    const SortEntry* following = shard.entries.data();
    const size_t count = shard.entries.size() - (holds_last_row(shard) ? 1 : 0);
    for_each_record(shard.entries.first(count), [&](SortRecord record) {
      ++following;
      emitter.take(record, following <= &shard.entries.back() ? following : nullptr);
    });
    emitter.flush();
  }

  void emit_last(uint64_t position, bool /*had_records*/, Batch& batch,
                 const Flush& flush) override {
    Emitter emitter(*this, open_, position, batch, flush);
    emitter.take_held_row(nullptr);
    emitter.flush();
  }

  // The reducer merges only records of figures, which are no rows.
  void count_removed(uint64_t /*count*/, Tally& /*tally*/) const override {}
  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  // Makes the rows of one shard.
  class Emitter {
   public:
    Emitter(const WindowCollector& owner, OpenGroup& group, uint64_t position, Batch& batch,
            const Flush& flush)
        : owner_(owner),
          group_(group),
          position_(position),
          batch_(batch),
          flush_(flush),
          figures_(owner.figures_.result_slots().size()),
          numbers_(owner.running_.size() * most_rows) {}

    void take_held_row(const SortEntry* following) {
      if (group_.held_row.empty()) return;
      --position_;  // it was the last entry of the shard before
      take(SortRecord(group_.held_row.data()), following);
    }

    // `following` is the entry after the record's, or null if none follows.
    void take(SortRecord record, const SortEntry* following) {
      const std::string_view partition = partition_of(record);
      if (!equal_padded(partition, group_.partition.view())) {
        // The rows in the batch may view text that the running states own.
        if (!has_left_first_group_) first_states_ = group_.running;
        has_left_first_group_ = true;
        owner_.begin(group_, partition);
        has_figures_ = false;
      }
      if (owner_.figures_.owns(record, partition))
        return owner_.figures_.absorb(record, partition, group_.figures);

      write_figures();
      if (owner_.looks_ahead()) write_next(partition, following);
      const char* packed = owner_.running_.advance(owner_.running_inputs_of(record), group_.running,
                                                   batch_, numbers_);
      owner_.rows_.unpack(record, packed, batch_);
      for (const RunningFunction::State& state : group_.running) added_bytes_ += state.field.size;
      batch_.add_row(owner_.window_.keys.empty() ? Position{position_} : position_of(record));
      ++position_;
      if (batch_.room() == 0 || added_bytes_ > most_added_bytes) flush();
    }

    void flush() {
      owner_.running_.set_numbers(batch_, numbers_);
      flush_();
      has_figures_ = false;
      added_bytes_ = 0;
    }

   private:
    // Many rows may share one long result, and what later steps make of it is their own.
    static constexpr size_t most_added_bytes = size_t{256} << 10;

    void write_figures() {
      if (figures_.empty()) return;
      if (!has_figures_) owner_.figures_.results(group_.figures, figures_, batch_.arena());
      has_figures_ = true;
      for (size_t i = 0; i < figures_.size(); ++i) {
        batch_.column(owner_.figures_.result_slots()[i])[batch_.size()] = figures_[i];
        added_bytes_ += figures_[i].size;
      }
    }

    void write_next(std::string_view partition, const SortEntry* following) {
      const bool has_next = following != nullptr && partition_of(following->record) == partition;
      const char* inputs = has_next ? inputs_of_next(following->record) : nullptr;
      for (const Slot slot : owner_.next_results_) {
        batch_.column(slot)[batch_.size()] =
            has_next ? absent_as_null(unpack_field(inputs)) : Field(FieldKind::null);
      }
    }

    const WindowCollector& owner_;
    OpenGroup& group_;
    uint64_t position_;  // of the next row, where rows are numbered anew
    Batch& batch_;
    const Flush& flush_;
    std::vector<Field> figures_;  // of the group, in the batch's arena
    bool has_figures_ = false;
    std::vector<Number> numbers_;  // the batch's results of the running functions
    PackedRunningFunctions::States first_states_;
    bool has_left_first_group_ = false;
    size_t added_bytes_ = 0;
  };

  bool looks_ahead() const { return !next_inputs_.empty(); }

  bool holds_last_row(const Shard& shard) const {
    const SortRecord last = shard.entries.back().record;
    return looks_ahead() && !figures_.owns(last, partition_of(last));
  }

  void begin(OpenGroup& group, std::string_view partition) const {
    group.partition.clear();
    group.partition.append_padded(partition);
    figures_.clear(group.figures);
    group.running.assign(running_.size(), {});
  }

  const char* running_inputs_of(SortRecord row) const {
    const char* packed = inputs_of_next(row);
    for (size_t i = 0; i < next_inputs_.size(); ++i) unpack_field(packed);
    return packed;
  }

  void summarize_row(SortRecord row, PackedRunningFunctions::Summaries& summaries) const {
    running_.summarize(running_inputs_of(row), summaries);
  }

  Window window_;
  Carried carried_;
  GroupFigures figures_;
  PartitionedRows rows_;
  PackedRunningFunctions running_;
  Slots next_inputs_;
  Slots next_results_;
  OpenGroup open_;                      // as far as the shards have been carried over
  std::vector<OpenGroup> starts_;       // of each worker's shard
  std::vector<LastGroup> last_groups_;  // of each worker's shard
};

}  // namespace

std::unique_ptr<Collector> make_window(Window window, Carried carried) {
  return std::make_unique<WindowCollector>(std::move(window), std::move(carried));
}

}  // namespace mrclean
