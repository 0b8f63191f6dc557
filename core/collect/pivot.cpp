#include "core/collect/pivot.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <tuple>

#include "core/base/error.h"
#include "core/collect/state_accumulator.h"

namespace mrclean {
namespace {

constexpr std::array<char, padding> null_label = {"null"};

// The cells of one output row, one after another. They are saved after their size, as a varint.
struct CellsInTable {
  char* bytes = nullptr;  // in the table's arena
  size_t size = 0;
  size_t capacity = 0;

  void add(std::string_view cell, Arena& arena) {
    if (size + cell.size() > capacity) {
      capacity = 2 * (size + cell.size());
      char* larger = arena.array<char>(capacity).data();
      std::copy_n(bytes, size, larger);
      bytes = larger;
    }
    cell.copy(bytes + size, cell.size());
    size += cell.size();
  }
  void save(Bytes& out) const {
    out.end_at(write_varint(out.room(longest_varint), size));
    out.append({bytes, size});
  }
};

struct MergedCells {
  Bytes cells;

  void merge(const char*& saved) {
    const size_t size = read_varint(saved);
    cells.append({saved, size});
    saved += size;
  }
  void save(Bytes& out) const {
    out.end_at(write_varint(out.room(longest_varint), cells.size()));
    out.append(cells.view());
  }
  Field result(const Aggregation& /*spec*/, Arena& arena) const {
    return Field(arena.copy(cells.view()));
  }
};

std::unique_ptr<Accumulator> make_cell_list(const Aggregation& spec) {
  return accumulate<CellsInTable, MergedCells>(
      spec, [slot = spec.input](Batch& batch, Rows rows, auto state_of, Arena& arena) {
        const Field* cells = batch.text(slot);
        for (const Row row : rows) state_of(row).add(cells[row].text(), arena);
      });
}

}  // namespace

void PivotValues::note(Batch& batch, Slot values, Slot labels) {
  const std::span<const HashedKey> keys = hash_columns(batch, {&labels, 1});
  std::vector<Row> unknown;
  {
    const std::shared_lock lock(mutex_);
    for (const Row row : batch.rows()) {
      if (known_.find(keys[row]) == KeyTable::absent) unknown.push_back(row);
    }
  }
  if (unknown.empty()) return;

  const SortKey by_value{values, KeyOrder::natural};
  const std::span<const std::string_view> ranks = make_row_keys(batch, {&by_value, 1}, unknown);
  const std::lock_guard lock(mutex_);
  for (const Row row : unknown) {
    known_.find_or_add(keys[row], {});
    const bool is_new = known_.size() > found_.size();
    if (!is_new) continue;
    const size_t key_size = ranks[row].size() - position_size(batch.position(row));
    found_.push_back({std::string(ranks[row].substr(0, key_size)), std::string(keys[row].key)});
  }
  if (found_.size() <= most_pivot_values) return;
  throw failure(
      "--pivot: {0} has over {1} values, which is the limit. List those that you want, as in "
      "--pivot {2}=a,b",
      in_quotes(column_), most_pivot_values, column_);
}

std::vector<std::string> PivotValues::in_order() const {
  std::vector<Value> sorted = found_;
  // Among values that sort alike, such as 7 and 007, the shorter comes first, as in a group's keys.
  std::ranges::sort(sorted, {}, [](const Value& value) {
    return std::tuple<std::string_view, size_t, std::string_view>(value.sort_key,
                                                                  value.label.size(), value.label);
  });
  std::vector<std::string> labels;
  for (Value& value : sorted) labels.push_back(std::move(value.label));
  return labels;
}

std::unique_ptr<Step> make_label_step(Slot values, Slot labels,
                                      std::shared_ptr<PivotValues> found) {
  return make_step([values, labels, found = std::move(found)](Batch& batch) {
    const Field* fields = batch.text(values);
    const Type& type = batch.type(values);
    const Field null(std::string_view(null_label.data()));
    Field* out = batch.column(labels);
    for (const Row row : batch.rows())
      out[row] = type.is_null(fields[row]) ? null : Field(fields[row].text());
    if (found) found->note(batch, values, labels);
  });
}

std::unique_ptr<Step> make_masking_step(Slot labels, const std::string& label, Slot numbers,
                                        Slot masked) {
  return make_step([labels, label = Bytes(label), numbers, masked](Batch& batch) {
    const Field* own_labels = batch.text(labels);
    const Number* all = batch.read<Number>(numbers);
    Number* kept = batch.arena().array<Number>(batch.size()).data();
    const Number null{};
    for (const Row row : batch.rows()) {
      // The label cannot be predicted, so it chooses by an index and not by a branch.
      const std::array choices{&null, &all[row]};
      kept[row] = *choices[equal_padded(own_labels[row].text(), label.view())];
    }
    batch.set_values<Number>(masked, kept);
  });
}

std::unique_ptr<Step> make_cell_step(Slots label_and_results, Slot cell) {
  return make_step([slots = std::move(label_and_results), cell](Batch& batch) {
    const Packer packer(batch, slots);
    Arena& arena = batch.arena();
    Field* cells = batch.column(cell);
    for (const Row row : batch.rows()) {
      char* start = arena.room(packer.longest(row));
      cells[row] = Field(arena.keep(packer.pack(start, row)));
    }
  });
}

const AggregateFunction& cell_list_function() {
  static constexpr AggregateFunction function{.name = "cells",
                                              .input = AggregateFunction::Input::any,
                                              .method = AggregateFunction::Method::accumulator,
                                              .make_accumulator = make_cell_list};
  return function;
}

std::unique_ptr<Step> make_spread_step(Slot cells, const std::vector<std::string>& labels,
                                       size_t result_count, Slots columns) {
  KeyTable first_columns;  // from a label to the index of its first column
  for (size_t i = 0; i < labels.size(); ++i) {
    const Bytes label(labels[i]);
    const size_t first = i * result_count;
    first_columns.find_or_add({label.view(), hash_of(label.view())},
                              {reinterpret_cast<const char*>(&first), sizeof first});
  }
  return make_step([cells, first_columns = std::move(first_columns), result_count,
                    columns = std::move(columns)](Batch& batch) {
    for (const Slot slot : columns)
      std::fill_n(batch.column(slot), batch.size(), Field(FieldKind::null));
    const Field* lists = batch.text(cells);
    for (const Row row : batch.rows()) {
      for (const char* next = lists[row].data; next != lists[row].text().end();) {
        const std::string_view label = unpack_field(next).text();
        const KeyTable::Handle place = first_columns.find({label, hash_of(label)});
        for (size_t i = 0; i < result_count; ++i) {
          const Field result = unpack_field(next);
          if (place == KeyTable::absent) continue;
          batch.column(columns[load<size_t>(first_columns.value(place)) + i])[row] = result;
        }
      }
    }
  });
}

}  // namespace mrclean
