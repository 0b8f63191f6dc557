#include "core/collect/accumulator.h"
#include "core/collect/collectors.h"
#include "core/collect/key_table.h"

namespace mrclean {
namespace {

// The accumulators of a grouping: one for each key's kind, then one for each aggregation.
class States {
 public:
  States(const Grouping& grouping, const Dialect& dialect) {
    for (const Slot key : grouping.keys) all_.push_back(make_kind_accumulator(key));
    for (const Aggregation& aggregation : grouping.aggregations) {
      all_.push_back(make_accumulator(aggregation, dialect));
    }
  }

  void resize(size_t groups) {
    for (const auto& each : all_) each->resize(groups);
  }
  size_t footprint() const {
    size_t size = 0;
    for (const auto& each : all_) size += each->footprint();
    return size;
  }
  void add(const Batch& batch, std::span<const uint32_t> groups) {
    for (const auto& each : all_) each->add(batch, groups);
  }
  void save(size_t group, Bytes& out) const {
    for (const auto& each : all_) each->save(group, out);
  }
  // Makes group 0 the only one, and the merger of these records.
  void load(std::span<const SortEntry> entries) {
    resize(0);
    resize(1);
    for (const SortEntry& entry : entries) {
      const char* saved = entry.record.value().data();
      for (const auto& each : all_) each->merge(0, saved);
    }
  }
  Field result(size_t index, Arena& arena) const { return all_[index]->result(0, arena); }

 private:
  std::vector<std::unique_ptr<Accumulator>> all_;
};

// Each worker folds rows in a table of its own, and gives the sorter a record for each group when
// that is full. A record's key is the fields in sort order, then packed (which keeps 7 and 007
// apart), then the size of the packed part.
class Group final : public Collector, private Reducer {
 public:
  Group(Grouping grouping, Dialect dialect)
      : grouping_(std::move(grouping)), dialect_(std::move(dialect)) {}

  void start(Workspace space) override {
    table_memory_ = space.take_table_memory();
    for (size_t i = 0; i < space.crew.size(); ++i) tables_.push_back({{}, {grouping_, dialect_}});
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    auto& [table, states] = tables_[worker];
    const std::span<const HashedKey> keys = hash_columns(batch, grouping_.keys);
    const std::span<uint32_t> groups = batch.arena().array<uint32_t>(batch.size());
    const size_t known = table.size();
    for (const Row row : batch.rows()) table.prefetch(keys[row].hash);
    for (const Row row : batch.rows()) {
      groups[row] = static_cast<uint32_t>(table.find_or_add(keys[row], table.size()).number);
    }
    batch.tally().merged += batch.rows().size() - (table.size() - known);
    states.resize(table.size());
    states.add(batch, groups);
    if (table.footprint() + states.footprint() > table_memory_) end_rows(worker);
  }

  void end_rows(size_t worker) override {
    Table& table = tables_[worker];
    Bytes key;
    Bytes value;
    size_t group = 0;
    table.keys.for_each_key([&](std::string_view packed) {
      make_key(packed, key);
      value.clear();
      table.states.save(group++, value);
      sorter().lane(worker).add(key.view(), value.view());
    });
    table.keys.clear();
    table.states.resize(0);
  }

  void emit_without_rows(Outlet& outlet) override {
    if (!grouping_.keys.empty()) return;
    States states(grouping_, dialect_);
    states.load({});
    write_results(states, outlet.batch);
    outlet.add_row(0);
    ++outlet.parcel.tally.rows_of_nothing;
  }

  void emit(const Shard& shard, Outlet& outlet) override {
    States states(grouping_, dialect_);
    Batch& batch = outlet.batch;
    uint64_t position = shard.index << 32;  // rows are placed by key from here on
    for (const SortEntry& entry : shard.entries) {
      states.load({&entry, 1});
      const char* size = entry.record.key().end() - sizeof(uint32_t);
      const char* packed = size - load<uint32_t>(size);
      for (size_t i = 0; i < grouping_.keys.size(); ++i) {
        batch.column(grouping_.keys[i])[batch.size()] =
            Field(unpack_field(packed).text(), states.result(i, batch.arena()).kind);
      }
      write_results(states, batch);
      outlet.add_row(position++);
    }
  }

 private:
  struct alignas(64) Table {
    KeyTable keys;
    States states;
  };

  void make_key(std::string_view packed, Bytes& key) const {
    key.clear();
    for (const char* next = packed.data(); next != packed.end();) {
      const Field field = unpack_field(next);
      key.end_at(write_key(key.room(longest_key(field)), field, {0, grouping_.order}, dialect_));
    }
    key.append(packed);
    key.append_value(static_cast<uint32_t>(packed.size()));
  }

  void write_results(const States& states, Batch& batch) const {
    for (size_t i = 0; i < grouping_.results.size(); ++i) {
      batch.column(grouping_.results[i])[batch.size()] =
          states.result(grouping_.keys.size() + i, batch.arena());
    }
  }

  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override {
    States states(grouping_, dialect_);
    Bytes value;
    size_t kept = 0;
    for_each_key(sorted, [&](std::span<SortEntry> same) {
      SortEntry entry = same.front();
      if (same.size() > 1) {
        states.load(same);
        value.clear();
        states.save(0, value);
        const std::string_view key = entry.record.key();
        char* start = arena.room(SortRecord::header_size + key.size() + value.size());
        entry.record = SortRecord(arena.keep(SortRecord::write(start, key, value.view())).data());
      }
      sorted[kept++] = entry;
    });
    return kept;
  }

  Grouping grouping_;
  Dialect dialect_;
  size_t table_memory_ = 0;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<Collector> make_group(Grouping grouping, const Dialect& dialect) {
  return std::make_unique<Group>(std::move(grouping), dialect);
}

}  // namespace mrclean
