#include <optional>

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
  Bytes partition{Field().text()};  // empty before the first
  GroupFigures::State figures;
  std::vector<RunningFunctions::State> running;
  std::shared_ptr<Arena> texts{};  // of those, once they outlive their shard
  Bytes held_row;                  // a record that is not yet written, or empty
};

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
    figures_.start(
        space, [this](size_t worker) -> auto& { return sorter().lane(worker); });
    starts_.resize(space.pool.size());
    rows_ = {window_.keys, *carried_};
    start_sorter(space, figures_.empty() ? nullptr : &figures_);
  }

  void add(size_t worker, Batch& batch) override {
    constexpr size_t overhead = partition_overhead + 2;  // a tag, and the position's size
    const std::span<const HashedKey> groups = hash_columns(batch, window_.keys);
    figures_.add(worker, batch, groups);
    const std::span<const std::string_view> ranks = make_row_keys(batch, window_.order);
    const Packer next_inputs(batch, next_inputs_);
    const RunningFunctions::Writer running_inputs(running_, batch);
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

  void carry_over(size_t worker, const Shard& shard) override {
    starts_[worker] = open_;
    if (shard.entries.empty()) return;
    const std::string_view last = partition_of(shard.entries.back().record);
    const Bytes held = std::exchange(open_.held_row, {});
    if (last != open_.partition.view()) {
      begin(open_, last);
    } else if (!held.empty()) {
      pass_row(SortRecord(held.data()));
    }
    const auto entries = shard.entries.last(count_trailing(last, shard.entries));
    for (const SortEntry& entry : entries) {
      if (figures_.absorb(entry.record, last, open_.figures)) continue;
      if (running_.size() == 0) break;
      if (&entry != &entries.back() || !looks_ahead()) pass_row(entry.record);
    }
    if (holds_last_row(shard)) open_.held_row = Bytes(entries.back().record.bytes());

    const auto texts = std::make_shared<Arena>();
    for (RunningFunctions::State& state : open_.running)
      state.field = Field(texts->copy(state.field.text()), state.field.kind);
    open_.texts = texts;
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

  void count_removed(uint64_t /*count*/, Tally& /*tally*/) const override {}
  std::string_view unit_of(SortRecord record) const override { return partition_of(record); }

 private:
  // Makes the rows of one shard.
  class Emitter {
   public:
    Emitter(const WindowCollector& window, OpenGroup& group, uint64_t position, Batch& batch,
            const Flush& flush)
        : window_(window),
          group_(group),
          position_(position),
          batch_(batch),
          flush_(flush),
          figures_(window.figures_.result_slots().size()),
          numbers_(window.running_.size() * most_rows) {
      for (size_t i = 0; i < window.running_.size(); ++i)
        number_columns_.push_back(&numbers_[i * most_rows]);
    }

    void take_held_row(const SortEntry* following) {
      if (group_.held_row.empty()) return;
      --position_;  // it was the last entry of the shard before
      take(SortRecord(group_.held_row.data()), following);
    }

    void take(SortRecord record, const SortEntry* following) {
      const std::string_view partition = partition_of(record);
      if (!equal_padded(partition, group_.partition.view())) {
        window_.begin(group_, partition);
        has_figures_ = false;
      }
      if (window_.figures_.absorb(record, partition, group_.figures)) return;
      const char* value = record.value().data();
      write_figures();
      const char* packed = write_next(value + 1, partition, following);
      packed = window_.running_.advance(packed, group_.running, &batch_, number_columns_);
      window_.rows_.unpack(record, packed, batch_);
      for (const RunningFunctions::State& state : group_.running) added_bytes_ += state.field.size;
      batch_.add_row(window_.window_.keys.empty() ? Position{position_++}
                                                  : read_position(value - *value));
      if (batch_.room() == 0 || added_bytes_ > most_added_bytes) flush();
    }

    void flush() {
      window_.running_.set_numbers(batch_, number_columns_);
      flush_();
      has_figures_ = false;
      added_bytes_ = 0;
    }

   private:
    static constexpr size_t most_added_bytes = size_t{256} << 10;

    void write_figures() {
      if (figures_.empty()) return;
      if (!has_figures_) window_.figures_.results(group_.figures, figures_, batch_.arena());
      has_figures_ = true;
      for (size_t i = 0; i < figures_.size(); ++i) {
        batch_.column(window_.figures_.result_slots()[i])[batch_.size()] = figures_[i];
        added_bytes_ += figures_[i].size;
      }
    }

    // Returns the end of the row's own inputs of next().
    const char* write_next(const char* own, std::string_view partition,
                           const SortEntry* following) {
      if (!window_.looks_ahead()) return own;
      const bool has_next = following != nullptr && partition_of(following->record) == partition;
      const char* inputs = has_next ? following->record.value().data() + 1 : nullptr;
      for (const Slot slot : window_.next_results_) {
        Field next = has_next ? unpack_field(inputs) : Field(FieldKind::null);
        next.kind = std::min(next.kind, FieldKind::null);
        batch_.column(slot)[batch_.size()] = next;
        unpack_field(own);
      }
      return own;
    }

    const WindowCollector& window_;
    OpenGroup& group_;
    uint64_t position_;
    Batch& batch_;
    const Flush& flush_;
    std::vector<Field> figures_;  // of the group, in the batch's arena
    bool has_figures_ = false;
    std::vector<Number> numbers_;
    std::vector<Number*> number_columns_;  // in those, for each running function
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

  // Takes a row into the open group's running functions.
  void pass_row(SortRecord record) {
    const char* packed = record.value().data() + 1;
    for (size_t i = 0; i < next_inputs_.size(); ++i) unpack_field(packed);
    running_.advance(packed, open_.running, nullptr, {});
  }

  Window window_;
  Carried carried_;
  GroupFigures figures_;
  PartitionedRows rows_;
  RunningFunctions running_;
  Slots next_inputs_;
  Slots next_results_;
  OpenGroup open_;                 // as far as the shards have been carried over
  std::vector<OpenGroup> starts_;  // of each worker's shard
};

}  // namespace

std::unique_ptr<Collector> make_window(Window window, Carried carried) {
  return std::make_unique<WindowCollector>(std::move(window), std::move(carried));
}

}  // namespace mrclean
