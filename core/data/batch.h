#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/field.h"
#include "core/base/vector/stencils.h"
#include "core/data/nullable.h"
#include "core/data/tally.h"

namespace mrclean {

using Row = uint32_t;

// A hundred or so rows, by column, that stay in cache on their way through the steps. A batch
// belongs to one worker. Its views, and its arena's memory, live until clear().
class Batch {
 public:
  static constexpr size_t most_rows = 248;  // not a power of two: columns would share cache sets

  // Where a row came from. `line` counts from the start of the chunk.
  struct Record {
    const char* data;
    uint32_t size;
    uint32_t line;
    std::string_view raw() const { return {data, size}; }
  };

  explicit Batch(size_t slots);

  // Counts go to `tally`, and discarded records also to `discards` unless that is null.
  void count_into(Tally& tally, std::vector<Discard>* discards = nullptr);
  Tally& tally() { return *tally_; }
  Arena& arena() { return arena_; }

  // For whoever fills the batch: write row size() of each column, then add the row.
  size_t size() const { return size_; }
  size_t room() const { return capacity_ - size_; }
  void add_row(std::string_view raw, uint32_t line) {
    records_[size_++] = {raw.data(), static_cast<uint32_t>(raw.size()), line};
  }
  // Counts a record that does not become a row.
  void skip(std::string_view raw, uint32_t line, Reason reason);
  // Makes all added rows live, with positions that ascend from `first_position`.
  void seal(uint64_t first_position);
  void clear();

  // Indexed by Row.
  Field* column(Slot slot) { return &fields_[slot * capacity_]; }
  const Field* column(Slot slot) const { return &fields_[slot * capacity_]; }
  const Record& record(Row row) const { return records_[row]; }

  // What the stencils make of a column in each live row, indexed by Row. It lives in the arena.
  const Lanes* read_digits(Slot slot, const Stencils& stencils);

  // A column's value in each live row, if a step has had it as numbers, which spares reading it
  // again. Otherwise null.
  const Number* numbers(Slot slot) const { return numbers_[slot]; }
  void keep_numbers(Slot slot, const Number* by_row) { numbers_[slot] = by_row; }

  // Positions follow input order, and no two rows of a job share one.
  uint64_t position(Row row) const {
    return own_positions_.empty() ? first_position_ + row : own_positions_[row];
  }
  // For rows that come out of a sort, and so bring their positions along.
  void set_position(Row row, uint64_t position) {
    own_positions_.resize(capacity_);
    own_positions_[row] = position;
  }

  // The rows that no step has discarded, ascending.
  std::span<const Row> rows() const { return {live_.data(), live_count_}; }

  // Calls `judge` (Row to Verdict) on each live row in order, and discards those with a reason.
  template <typename Judge>
  void sift(Judge judge) {
    Row* kept = live_.data();
    Loss* lost = losses_.data();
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
    count_losses({losses_.data(), lost});
  }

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

 private:
  struct Loss {
    Row row;
    Verdict verdict;
  };

  void count_losses(std::span<const Loss> losses);

  size_t capacity_;
  size_t size_ = 0;
  size_t live_count_ = 0;
  uint64_t first_position_ = 0;
  std::vector<Field> fields_;
  std::vector<const Number*> numbers_;
  std::vector<Record> records_;
  std::vector<uint64_t> own_positions_;
  std::vector<Row> live_;
  std::vector<Loss> losses_;
  Arena arena_;
  Tally* tally_ = nullptr;
  std::vector<Discard>* discards_ = nullptr;
};

}  // namespace mrclean
