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
class Batch {
 public:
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

  // The slots must outlive it.
  explicit Batch(std::span<const SlotInfo> slots, OriginSlots origins = {});

  void report_to(ChunkResult& result) { result_ = &result; }
  ChunkResult& result() {
    assert(result_ != nullptr);
    return *result_;
  }
  Tally& tally() { return result().tally; }
  Arena& arena() { return arena_; }
  // An empty buffer that lives until clear().
  Bytes& new_buffer();

  // For whoever fills the batch: write row size() of each column, then add the row.
  size_t size() const { return size_; }
  // Skipped records may use it up too.
  size_t room() const { return limit_ - size_; }
  void add_row(std::string_view raw, uint32_t line) {
    assert(room() > 0);
    assert(live_count_ == 0);  // the batch is not yet sealed
    records_[size_++] = {raw.data(), static_cast<uint32_t>(raw.size()), line};
  }
  // For a row that has come through a collector or a step, and so brings its position along.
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
    add_discard({0, {{result_->input, line}, {reason}, raw}, raw});
  }
  // Makes all added rows live. Those without a position get them from `first_position` on.
  void seal(uint64_t first_position = 0);
  void clear();

  const Type& type(Slot slot) const { return slots_[slot].type; }
  // All of these are indexed by Row. column() is for writing, or for text that was read.
  Field* column(Slot slot) {
    assert(slot < slots_.size() && slots_[slot].used);
    return columns_[slot].fields;
  }
  // A computed value stays a value until its text is asked for.
  const Field* text(Slot slot) {
    return columns_[slot].lacks_text ? write_text(slot) : column(slot);
  }
  Field field_of(Slot slot, Row row);
  template <typename Value>
  void set_values(Slot slot, const Value* values) {
    keep_values(slot, values);
    columns_[slot].is_computed = columns_[slot].lacks_text = true;
  }
  // A column as numbers or times in each live row, if it is known as such. Otherwise null.
  template <typename Value>
  const Value* values(Slot slot) const {
    return std::get<const Value*>(columns_[slot].values);
  }
  // The same, read from the text if need be. What cannot be read is null. The first to ask can
  // learn how the text fits.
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
  Origin origin(Row row);
  // The same in a job that numbers its lines, where the first stage's need not count within a
  // chunk.
  Origin origin_in_input(Row row) {
    return origins_.origin != no_slot
               ? origin(row)
               : Origin{result_->input, result_->first_line + records_[row].line};
  }
  // In the first stage: puts each row's origin and record where later stages look for them.
  void store_origins(OriginSlots slots);
  // The same for a group's rows, which have only numbers.
  void store_row_numbers(Slot origin);
  Position position(Row row) const {
    assert(row < size_);
    return has_positions_ ? positions_[row] : Position{first_position_ + row};
  }

  // The rows that no step has discarded, ascending.
  Rows rows() const { return {live_.data(), live_count_}; }

  // Calls `judge` (Row to Verdict) on each live row in order, and discards those with a reason.
  template <typename Judge>
  void sift(Judge judge) {
    Row* kept = live_.data();
    Loss* lost = losses_.data() + loss_count_;
    assert(loss_count_ + live_count_ <= capacity_);
    // No branch on the verdict: in dirty data it cannot be predicted.
    for (const Row row : rows()) {
      const Verdict verdict = judge(row);
      const bool keep = verdict.reason == Reason::none;
      *kept = row;
      *lost = {row, verdict};
      kept += keep;
      lost += !keep;
    }
    live_count_ = static_cast<size_t>(kept - live_.data());
    loss_count_ = static_cast<size_t>(lost - losses_.data());
  }

  // Until clear(), discards belong to this section of --rejects.
  void enter_section(uint32_t section);
  // For a row that is being discarded: see Discard::failed. It must live until clear().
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

  // After the last step: counts the discards in the order of their rows, and lists them if the
  // result wants that.
  void settle_discards();
  // A step that adds rows moves them to the batches that it fills instead.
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
  struct Storage {
    Field* fields = nullptr;
    std::tuple<const Number*, const Time*> values{};
    bool is_computed = false;  // so it has a value also in the rows that were discarded since
    bool lacks_text = false;
  };
  struct Loss {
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
  size_t limit_ = capacity_;
  size_t size_ = 0;
  size_t live_count_ = 0;
  size_t loss_count_ = 0;
  uint64_t first_position_ = 0;
  uint32_t section_ = 0;
  bool has_positions_ = false;
  std::vector<Field> fields_;
  std::vector<Storage> columns_;
  Slots slots_with_values_;
  std::vector<Record> records_;
  std::vector<Position> positions_;
  std::vector<Row> live_;
  std::vector<Loss> losses_;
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
