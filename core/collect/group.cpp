#include <array>

#include "core/collect/collectors.h"
#include "core/collect/group_tables.h"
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
      accumulators_.push_back(each.function->make_accumulator(each));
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

  void emit_last(uint64_t /*position*/, bool had_records, Batch& batch,
                 const Flush& /*flush*/) override {
    if (had_records || !grouping_.keys.empty()) return;
    Bytes& saved = batch.new_buffer();
    accumulators_.save(accumulators_.empty_state().data(), saved);
    const char* start = saved.data();
    add_rows({&start, 1}, 0, batch);
    ++batch.tally().empty_totals;
  }

  void emit(size_t /*worker*/, const Shard& shard, Batch& batch, const Flush& flush) override {
    std::array<const char*, most_rows> saved;
    for (size_t done = 0, count = 0; done < shard.entries.size(); done += count) {
      count = std::min(batch.room(), shard.entries.size() - done);
      for (size_t i = 0; i < count; ++i) {
        const SortRecord record = shard.entries[done + i].record;
        saved[i] = record.value().data();
        read_key(record.key(), batch, batch.size() + i);
      }
      add_rows({saved.data(), count}, shard.first_position + done, batch);
      flush();
    }
  }

 private:
  struct TextPlace {
    uint32_t offset;
    uint32_t size;
  };

  // It may depend only on the text, or the records of one group would not meet.
  void make_key(std::string_view fields, Bytes& key, Bytes& tail) const {
    key.clear();
    tail.clear();
    size_t left = grouping_.keys.size();
    for (const Type& type : grouping_.key_types) {
      Field field(take_key_field(fields, --left == 0));
      std::array<char, padding> reference;
      const TextPlace place{static_cast<uint32_t>(key.size() + 1), field.size};
      if (grouping_.order && add_sort_key(field, type, key)) {
        field = Field({reference.data(), store(reference.data(), place)}, FieldKind::literal);
      }
      tail.end_at(pack_field(tail.room(field.size + packed_field_overhead), field));
    }
    key.append(tail.view());
    key.append_value(static_cast<uint32_t>(tail.size()));
  }

  // Returns whether it is a long text, which the sort key spells after its first byte.
  bool add_sort_key(const Field& field, const Type& type, Bytes& key) const {
    constexpr size_t long_text = 64;
    const std::string_view text = field.text();
    Number number;
    Time time;
    if (!type.is_null(field)) {
      number.null =
          !may_be_number(text) || parse_number(text, '.', number.value) != NumberStatus::ok;
      time.null = !number.null || !may_be_time(text) ||
                  !parse_time(text, type.dialect().time_spelling(), time.value);
    }
    const size_t start = key.size();
    key.end_at(
        write_key(key.room(longest_key(field)), field, number, time, {0, *grouping_.order}, type));
    return field.size > long_text && key.view().substr(start + 1).starts_with(text);
  }

  void read_key(std::string_view key, Batch& batch, size_t row) const {
    const char* size = key.end() - sizeof(uint32_t);
    const char* packed = size - load<uint32_t>(size);
    for (const Slot slot : grouping_.key_results) {
      Field& field = batch.column(slot)[row] = unpack_field(packed);
      if (field.kind != FieldKind::literal) continue;
      const auto place = load<TextPlace>(field.data);
      field = Field(key.substr(place.offset, place.size));
    }
  }

  // Of rows whose keys are in place.
  void add_rows(std::span<const char*> saved, uint64_t position, Batch& batch) const {
    size_t index = 0;
    Field* kinds = batch.arena().array<Field>(saved.size()).data();
    for (const Slot key : grouping_.key_results) {
      accumulators_[index++].results(saved, kinds, batch.arena());
      for (size_t i = 0; i < saved.size(); ++i)
        batch.column(key)[batch.size() + i].kind = kinds[i].kind;
    }
    for (const Aggregation& each : grouping_.aggregations)
      accumulators_[index++].results(saved, batch.column(each.result) + batch.size(),
                                     batch.arena());
    for (size_t i = 0; i < saved.size(); ++i) batch.add_row({position + i});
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
