#include <array>

#include "core/collect/collectors.h"
#include "core/collect/group_tables.h"
#include "core/data/packing.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

// Rows are folded in tables, which give the sorter a record for each group when they are full. The
// value is the saved states: one for each key's kind, then the aggregations'.
// The packed fields in the key keep 7 and 007 apart. A long text that its sort key already spells
// is packed as a literal instead, which holds the TextPlace.
//
//   | sort keys | packed fields | their size: 32 bits |
class Group final : public Collector, private Reducer {
 public:
  explicit Group(Grouping grouping) : grouping_(std::move(grouping)) {
    for (const Slot key : grouping_.keys) accumulators_.push_back(make_kind_accumulator(key));
    for (const Aggregation& each : grouping_.aggregations)
      accumulators_.push_back(make_accumulator(each));
  }

  void start(Workspace space) override {
    tables_.emplace(accumulators_, space.pool.size(), space.take_table_memory(),
                    [this](size_t worker, std::string_view packed, std::string_view saved) {
                      thread_local Bytes key;
                      thread_local Bytes tail;
                      make_key(packed, key, tail);
                      sorter().lane(worker).add(key.view(), saved);
                    });
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    batch.tally().merged +=
        batch.rows().size() - tables_->add(worker, batch, hash_columns(batch, grouping_.keys));
  }

  void end_rows(size_t worker) override { tables_->finish(worker); }

  void emit_without_rows(Batch& batch) override {
    if (!grouping_.keys.empty()) return;
    add_row(accumulators_.empty_state().data(), 0, batch);
    ++batch.tally().empty_totals;
  }

  void emit(size_t /*worker*/, const Shard& shard, Batch& batch, const Flush& flush) override {
    std::string state;
    uint64_t position = shard.first_position;
    for (const SortEntry& entry : shard.entries) {
      accumulators_.load({&entry, 1}, state);
      const char* size = entry.record.key().end() - sizeof(uint32_t);
      unpack_row(size - load<uint32_t>(size), grouping_.key_results, batch);
      for (const Slot slot : grouping_.key_results) {
        Field& field = batch.column(slot)[batch.size()];
        if (field.kind != FieldKind::literal) continue;
        const auto place = load<TextPlace>(field.data);
        field = Field(entry.record.key().substr(place.offset, place.size));
      }
      add_row(state.data(), position++, batch);
      if (batch.room() == 0) flush();
    }
  }

 private:
  struct TextPlace {
    uint32_t offset;
    uint32_t size;
  };

  // It may depend only on the text, or the records of one group would not meet.
  void make_key(std::string_view packed, Bytes& key, Bytes& tail) const {
    constexpr size_t long_text = 64;
    key.clear();
    tail.clear();
    const char* next = packed.data();
    for (const Type& type :
         std::span(grouping_.key_types).first(grouping_.order ? grouping_.keys.size() : 0)) {
      Field field = unpack_field(next);
      const TextPlace place{static_cast<uint32_t>(key.size() + 1), field.size};
      Number number;
      Time time;
      if (!type.is_null(field)) {
        const Dialect& dialect = type.dialect();
        number.null = parse_number(field.text(), '.', number.value) != NumberStatus::ok;
        time.null = !number.null || !may_be_time(field.text()) ||
                    !parse_time(field.text(), {.is_day_first = dialect.is_day_first}, time.value);
      }
      key.end_at(write_key(key.room(longest_key(field)), field, number, time, {0, *grouping_.order},
                           type));
      std::array<char, padding> reference{};
      if (field.size > long_text && key.view().substr(place.offset).starts_with(field.text()))
        field = Field({reference.data(), store(reference.data(), place)}, FieldKind::literal);
      tail.end_at(pack_field(tail.room(field.size + packed_field_overhead), field));
    }
    if (grouping_.order) packed = tail.view();
    key.append(packed);
    key.append_value(static_cast<uint32_t>(packed.size()));
  }

  void add_row(const char* state, uint64_t position, Batch& batch) const {
    size_t index = 0;
    for (const Slot key : grouping_.key_results) {
      batch.column(key)[batch.size()].kind =
          accumulators_.result(index++, state, batch.arena()).kind;
    }
    for (const Aggregation& each : grouping_.aggregations) {
      batch.column(each.result)[batch.size()] = accumulators_.result(index++, state, batch.arena());
    }
    batch.add_row({position});
  }

  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override {
    return accumulators_.reduce(sorted, arena);
  }

  Grouping grouping_;
  Accumulators accumulators_;
  std::optional<GroupTables> tables_;
};

}  // namespace

std::unique_ptr<Collector> make_group(Grouping grouping) {
  return std::make_unique<Group>(std::move(grouping));
}

}  // namespace mrclean
