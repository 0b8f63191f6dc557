#pragma once

#include <optional>
#include <vector>

#include "core/expr/term.h"

namespace mrclean::expr {

// Reads a term's text as numbers or times, and counts how that fits the two readings. It rejects
// the rows in which the text is neither readable nor null.
template <typename T>
class Reader {
 public:
  // Times are read by the `patterns`, or in the built-in spellings if there are none. Unless
  // `is_whole`, read() will be given only parts of the term's text, and takes none for a null word.
  Reader(const Term& term, bool is_whole, std::vector<TimeReader> patterns = {});

  // Returns the values of a column that the job has computed, which needs no text. Returns null for
  // any other term.
  const T* known(Evaluation& pass) const {
    return slot_ != no_slot && !reading_ ? pass.batch.read<T>(slot_) : nullptr;
  }
  const T* read(Evaluation& pass, const Field* texts, Rows rows) const;

 private:
  const T* parse(Evaluation& pass, const Field* texts, Rows rows) const;
  void reject(RowContext context, const Field& text) const;

  Type type_;
  Slots sources_;
  bool is_tried_;
  std::vector<TimeReader> patterns_;
  Slot slot_ = no_slot;  // set if the term is a column, whose values the batch keeps
  std::optional<Reading> reading_;
};

}  // namespace mrclean::expr
