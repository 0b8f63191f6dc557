#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/data/aggregation.h"
#include "core/data/batch.h"
#include "core/data/dialect.h"

namespace mrclean {

// One aggregate's state for each of some groups, numbered from 0. A result does not depend on the
// order in which rows are added or states merged. One thread at a time.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // New groups start empty.
  virtual void resize(size_t groups) = 0;
  virtual size_t footprint() const = 0;
  // Adds each live row to groups[row].
  virtual void add(const Batch& batch, std::span<const uint32_t> groups) = 0;

  virtual void save(size_t group, Bytes& out) const = 0;
  // Merges what save() wrote, and moves `saved` past it.
  virtual void merge(size_t group, const char*& saved) = 0;
  // Its text lives in `arena`.
  virtual Field result(size_t group, Arena& arena) const = 0;
};

// The arguments must outlive it.
std::unique_ptr<Accumulator> make_accumulator(const Aggregation& spec, const Dialect& dialect);
// For a key column, whose rows agree in text: its result has the kind that is true of them all.
std::unique_ptr<Accumulator> make_kind_accumulator(Slot key);

}  // namespace mrclean
