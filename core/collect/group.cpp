#include <array>
#include <cassert>

#include "core/collect/collectors.h"
#include "core/collect/group_tables.h"
#include "core/value/number_text.h"

// Rows are folded in hash tables, which give the sorter a record for each group when they are full.
// The sorter merges the records of one group, and puts the groups in order.
//
//   key    | sort keys | packed fields | size of those: 32 bits |
//   value  | saved state of each key's kind | saved state of each aggregation |
//
// The packed fields keep 7 and 007 apart, and give the keys' text back. A long text that its sort
// key already spells is not packed again. In its place stands a literal that holds a TextPlace.
namespace mrclean {
namespace {

class Group final : public Collector, private Reducer {
 public:
  explicit Group(Grouping grouping) : grouping_(std::move(grouping)) {
    for (const Slot key : grouping_.keys) accumulators_.push_back(make_kind_accumulator(key));
    for (const Aggregation& each : grouping_.aggregations)
      accumulators_.push_back(each.function->make_accumulator(each));
  }

  void start(Workspace space) override {
    const auto add_record = [this](size_t worker, std::string_view fields, std::string_view saved) {
      KeyBuffers& buffers = key_buffers_[worker];
      make_key(fields, buffers.key, buffers.packed);
      sorter().lane(worker).add(buffers.key.view(), saved);
    };
    key_buffers_.resize(space.pool.size());
    tables_.emplace(accumulators_, space.pool.size(), space.take_table_memory(), add_record);
    start_sorter(space, this);
  }

  void add(size_t worker, Batch& batch) override {
    const std::span<const HashedKey> keys = hash_columns(batch, grouping_.keys);
    const size_t begun = tables_->add(worker, batch, batch.rows(), keys);
    batch.tally().merged += batch.rows().size() - begun;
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
    for (size_t done = 0; done < shard.entries.size();) {
      const size_t count = std::min(batch.room(), shard.entries.size() - done);
      for (size_t i = 0; i < count; ++i) {
        const SortRecord record = shard.entries[done + i].record;
        saved[i] = record.value().data();
        read_key(record.key(), batch, batch.size() + i);
      }
      add_rows({saved.data(), count}, shard.first_position + done, batch);
      flush();
      done += count;
    }
  }

 private:
  // Where a text is spelled within the record's key.
  struct TextPlace {
    uint32_t offset;
    uint32_t size;
  };

  struct alignas(64) KeyBuffers {
    Bytes key;
    Bytes packed;
  };

  // `fields` is a key of the tables. The record's key may depend only on their text, or the records
  // of one group would not meet.
  void make_key(std::string_view fields, Bytes& key, Bytes& packed) const {
    key.clear();
    packed.clear();
    size_t left = grouping_.keys.size();
    for (const Type& type : grouping_.key_types) {
      --left;
      Field field(take_key_field(fields, left == 0));
      std::array<char, padding> reference;
      const TextPlace place{static_cast<uint32_t>(key.size() + 1), field.size};
      if (grouping_.order && add_sort_key(field, type, key)) {
        field = Field({reference.data(), store(reference.data(), place)}, FieldKind::literal);
      }
      packed.end_at(pack_field(packed.room(field.size + packed_field_overhead), field));
    }
    key.append(packed.view());
    key.append_value(static_cast<uint32_t>(packed.size()));
  }

  // Appends the field's sort key. Returns whether the field is a long text that the sort key spells
  // after its first byte.
  bool add_sort_key(const Field& field, const Type& type, Bytes& key) const {
    constexpr size_t long_text = 64;
    const std::string_view text = field.text();
    Number number;
    Time time;
    if (!type.is_null(field)) {
      if (may_be_number(text))
        number.null = parse_number(text, '.', number.value) != NumberStatus::ok;
      if (number.null && may_be_time(text))
        time.null = !parse_time(text, type.dialect().time_spelling(), time.value);
    }
    const size_t start = key.size();
    const SortKey order{no_slot, *grouping_.order};
    key.end_at(write_key(key.room(longest_key(field)), field, number, time, order, type));
    return field.size > long_text && key.view().substr(start + 1).starts_with(text);
  }

  void read_key(std::string_view key, Batch& batch, size_t row) const {
    const char* size = key.end() - sizeof(uint32_t);
    const char* packed = size - load<uint32_t>(size);
    for (const Slot slot : grouping_.key_results) {
      Field& field = batch.column(slot)[row];
      field = unpack_field(packed);
      if (field.kind != FieldKind::literal) continue;
      const auto place = load<TextPlace>(field.data);
      field = Field(key.substr(place.offset, place.size));
    }
  }

  // Adds a row for each of the saved values. The text of their keys must be in the batch already.
  void add_rows(std::span<const char*> saved, uint64_t position, Batch& batch) const {
    assert(saved.size() <= batch.room());
    const size_t key_count = grouping_.key_results.size();
    Field* kinds = batch.arena().array<Field>(saved.size()).data();
    for (size_t key = 0; key < key_count; ++key) {
      accumulators_[key].results(saved, kinds, batch.arena());
      Field* fields = batch.column(grouping_.key_results[key]) + batch.size();
      for (size_t i = 0; i < saved.size(); ++i) fields[i].kind = kinds[i].kind;
    }
    for (size_t i = 0; i < grouping_.aggregations.size(); ++i) {
      Field* results = batch.column(grouping_.aggregations[i].result) + batch.size();
      accumulators_[key_count + i].results(saved, results, batch.arena());
    }
    for (size_t i = 0; i < saved.size(); ++i) batch.add_row({position + i});
  }

  size_t reduce(std::span<SortEntry> sorted, Arena& arena) const override {
    return accumulators_.reduce(sorted, arena);
  }

  Grouping grouping_;
  Accumulators accumulators_;
  std::optional<GroupTables> tables_;
  std::vector<KeyBuffers> key_buffers_;  // for each worker
};

}  // namespace

std::unique_ptr<Collector> make_group(Grouping grouping) {
  return std::make_unique<Group>(std::move(grouping));
}

}  // namespace mrclean
