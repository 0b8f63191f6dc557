#pragma once

#include <cassert>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/data/chunk_result.h"

namespace mrclean {

// Up to most_rows rows, by column, that stay in cache on their way through the steps. A batch
// belongs to one worker. Its views, and its arena's memory, live until clear().
//
// Each use of a batch has these phases, in this order:
//
//   fill     write row size() of each column and add_row(), or skip() a record, while room() lasts
//   seal     seal() makes the rows live
//   steps    each writes its own columns, and may sift() rows out
//   settle   settle_discards() counts the rows that were lost, and lists them if that is wanted
//   clear    clear()
//
// Rows never move. Discarding one only takes its index out of rows().
class Batch {
 public:
  // The text that a row was read from.
  struct Record {
    const char* data;
    uint32_t size;
    uint32_t line;  // in the chunk

    std::string_view raw() const { return {data, size}; }
  };

  // A discard that is yet to be counted. It comes before row `row`, or is that row.
  struct PendingDiscard {
    Row row;
    Discard discard;
    std::string_view sample;
  };

  // The slots must outlive the batch.
  explicit Batch(std::span<const SlotInfo> slots, OriginSlots origins = {});

  void report_to(ChunkResult& result) { result_ = &result; }
  ChunkResult& result() {
    assert(result_ != nullptr);
    return *result_;
  }
  Tally& tally() { return result().tally; }
  Arena& arena() { return arena_; }
  // Returns an empty buffer that lives until clear().
  Bytes& new_buffer();

  size_t size() const { return size_; }
  // Returns how many more rows may be added. Skipped records can use the room up too.
  size_t room() const { return limit_ - size_; }
  void add_row(std::string_view raw, uint32_t line) {
    assert(room() > 0);
    assert(live_count_ == 0);  // the batch is not yet sealed
    records_[size_] = {raw.data(), static_cast<uint32_t>(raw.size()), line};
    ++size_;
  }
  // Adds a row that has come through a collector or a step, and so brings its position along.
  void add_row(Position position, Record record = {no_text.data(), 0, 0}) {
    assert(has_positions_ || size_ == 0);  // all rows bring one, or none does
    assert(room() > 0);
    has_positions_ = true;
    positions_[size_] = position;
    add_row(record.raw(), record.line);
  }
  // Counts a record that does not become a row.
  void skip(std::string_view raw, uint64_t line, Reason reason) {
    ++tally().read;
    add_discard({.row = 0,
                 .discard = {.origin = {result_->input, line}, .verdict = {reason}, .raw = raw},
                 .sample = raw});
  }
  // Makes all added rows live. If they brought no positions, they count from `first_position` on.
  void seal(uint64_t first_position = 0);
  void clear();

  const Type& type(Slot slot) const { return slots_[slot].type; }
  // A column, like any array of its values, is indexed by Row. Call column() to write one, and
  // text() to read one that may have been computed.
  Field* column(Slot slot) {
    assert(slot < slots_.size() && slots_[slot].used);
    return columns_[slot].fields;
  }
  // A computed value stays a value until its text is asked for.
  const Field* text(Slot slot) {
    return columns_[slot].lacks_text ? write_text(slot) : column(slot);
  }
  // Returns one field of text(), and works for a row that has just been discarded too.
  Field field_of(Slot slot, Row row);
  // Makes numbers or times the content of a column. They must live until clear().
  template <typename Value>
  void set_values(Slot slot, const Value* values) {
    keep_values(slot, values);
    columns_[slot].is_computed = true;
    columns_[slot].lacks_text = true;
  }
  // Returns the numbers or times of a column's live rows if they are known, and otherwise null.
  template <typename Value>
  const Value* values(Slot slot) const {
    return std::get<const Value*>(columns_[slot].values);
  }
  // Returns values(), and first reads them from the text if need be. What cannot be read is null.
  // Only the call that does the reading sets `fits`.
  template <typename Value>
  const Value* read(Slot slot, Fits* fits = nullptr);
  // Spares later steps reading the column's text again.
  template <typename Value>
  void keep_values(Slot slot, const Value* values) {
    std::get<const Value*>(columns_[slot].values) = values;
    slots_with_values_.push_back(slot);
  }

  const Record& record(Row row) const {
    assert(row < size_);
    return records_[row];
  }
  // In the first stage, the line of this origin counts within the chunk.
  Origin origin(Row row);
  // Returns an origin whose line counts within the input. The job must be one that numbers its
  // lines, so that ChunkResult::first_line is set.
  Origin origin_in_input(Row row) {
    return origins_.origin != no_slot
               ? origin(row)
               : Origin{result_->input, result_->first_line + records_[row].line};
  }
  // The first stage calls this to put each row's origin and record where later ones look for them.
  void store_origins(OriginSlots slots);
  // Stores each row's number as its origin, since a group's row comes from no one line.
  void store_row_numbers(Slot origin);
  Position position(Row row) const {
    assert(row < size_);
    return has_positions_ ? positions_[row] : Position{first_position_ + row};
  }

  // Returns the rows that no step has discarded, ascending.
  Rows rows() const { return {live_.data(), live_count_}; }

  // Calls `judge` (Row to Verdict) on each live row in order, and discards those with a reason.
  template <typename Judge>
  void sift(Judge judge) {
    Row* kept = live_.data();
    SiftedRow* lost = sifted_.data() + sifted_count_;
    assert(sifted_count_ + live_count_ <= capacity_);
    // Each row is written to both lists, and only one list grows. A branch on the verdict could not
    // be predicted in dirty data.
    for (const Row row : rows()) {
      const Verdict verdict = judge(row);
      const bool keep = verdict.reason == Reason::none;
      *kept = row;
      *lost = {row, verdict};
      kept += keep;
      lost += !keep;
    }
    live_count_ = static_cast<size_t>(kept - live_.data());
    sifted_count_ = static_cast<size_t>(lost - sifted_.data());
  }

  // Until clear(), discards belong to this section of --rejects.
  void enter_section(uint32_t section);
  // Sets Discard::failed for a row that is being discarded. The text must live until clear().
  void set_failed(Row row, std::string_view rules);

  // Counts a changed cell, and leaves it in the result. The texts must live until clear().
  void add_change(Row row, const ChangingStep& step, std::string_view column,
                  std::string_view before, std::string_view after);

  // Keeps the rows that `keep` holds for. The caller accounts for the others.
  template <typename Keep>
  void narrow(Keep keep) {
    Row* kept = live_.data();
    for (const Row row : rows()) {
      *kept = row;
      kept += static_cast<bool>(keep(row));
    }
    live_count_ = static_cast<size_t>(kept - live_.data());
  }

  // Counts the discards in the order of their rows, and lists them if the result wants that. Call
  // it after the last step.
  void settle_discards();
  // Returns the discards that are not yet settled, in the order of their rows. A step that adds
  // rows hands them to the batches that it fills, with add_discard().
  std::span<const PendingDiscard> pending_discards();
  void add_discard(const PendingDiscard& pending) {
    // Only the first of a reason needs its place, unless all are listed or carry their origins.
    Occurrence& same = tally()[pending.discard.verdict.reason];
    if (same.first && !result_->lists_discards && origins_.origin == no_slot) {
      ++same.count;
    } else {
      keep_discard(pending);
    }
  }

 private:
  struct ColumnStorage {
    Field* fields = nullptr;
    std::tuple<const Number*, const Time*> values{};
    bool is_computed = false;  // so it has a value also in the rows that were discarded since
    bool lacks_text = false;
  };
  struct SiftedRow {
    Row row;
    Verdict verdict;
  };

  bool is_only_counted(Row row, Reason reason);
  std::string_view raw_of(Row row);
  Field packed_origin(Origin origin);
  void keep_discard(PendingDiscard pending);
  const Field* write_text(Slot slot);

  std::span<const SlotInfo> slots_;
  OriginSlots origins_;
  size_t capacity_;
  size_t limit_ = capacity_;  // lowered to end the batch when many discards are pending
  size_t size_ = 0;
  size_t live_count_ = 0;
  size_t sifted_count_ = 0;
  uint64_t first_position_ = 0;
  uint32_t section_ = 0;
  bool has_positions_ = false;
  std::vector<Field> fields_;  // capacity_ of them for each used slot
  std::vector<ColumnStorage> columns_;
  Slots slots_with_values_;
  std::vector<Record> records_;
  std::vector<Position> positions_;
  std::vector<Row> live_;
  std::vector<SiftedRow> sifted_;
  std::vector<PendingDiscard> pending_;
  std::vector<std::string_view> failed_;  // empty until a row has failed
  Arena arena_;
  std::deque<Bytes> buffers_;
  size_t buffers_in_use_ = 0;
  ChunkResult* result_ = nullptr;
};

// Sends the batch's rows on their way and clears it.
using Flush = std::function<void()>;

}  // namespace mrclean
