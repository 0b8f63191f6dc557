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
  // Without `patterns`, in the built-in spellings. Unless `is_whole`, it is given parts of the
  // term's text, which are no words for null.
  Reader(const Term& term, bool is_whole, std::vector<TimeReader> patterns = {});

  // A column that the job has made of this type needs no text. Otherwise null.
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
  Slot slot_ = no_slot;  // if the batch keeps its values
  std::optional<Reading> reading_;
};

}  // namespace mrclean::expr
