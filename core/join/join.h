#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/collect/sort_key.h"
#include "core/data/step.h"
#include "core/engine/collector.h"
#include "core/join/join_table.h"

// One join, which runs in either of two ways with the same result: by the table's index, or through
// the sorter. Both say in a slot whether each row has a match, and the same step then keeps or
// drops the row.
namespace mrclean {

enum class JoinKind : uint8_t {
  inner,
  left,
  full,
  semi,
  anti,
  mark,  // keeps each row once, and only says whether it has a match
};

struct Join {
  JoinKind kind = JoinKind::inner;
  bool refuses_repeats = false;
  std::string table_name{};  // for messages
  Slots keys{};
  Slots added{};                     // for the columns that the table keeps
  Slot matched = no_slot;            // null in a row without a match
  std::optional<Event> unmatched{};  // counts those rows, with the key of the first

  bool adds_columns() const { return kind <= JoinKind::full; }
  // Throws a usage error.
  [[noreturn]] void refuse_repeated_key(std::string_view key) const;
};

// What Join::matched holds for a row that has a match.
Field match_mark();

// Joins by the table's index, in place. No key may come twice in the table, unless the join adds no
// columns.
std::unique_ptr<Step> make_index_join(Join join, const JoinTable& table);
// Joins by the table's index, and makes a row of each match.
std::unique_ptr<Step> make_multiplying_index_join(Join join, const JoinTable& table,
                                                  Carried carried);

// Joins through the sorter, for a table without an index. `order` is that of the rows that it is
// given. Its own rows come in no useful order, and a sort by the verbatim keys in `rank` restores
// it.
std::unique_ptr<Collector> make_sorted_join(Join join, const JoinTable& table, Slot rank,
                                            std::vector<SortKey> order, Carried carried);

// Counts the rows without a match, and drops those that the kind of join does not keep.
std::unique_ptr<Step> make_join_verdict(Join join);

// Spells a key's fields as messages show them, and as Join::unmatched has its sample.
std::string key_in_words(std::string_view key, size_t field_count);
// Finds the least key of the table that is these words but for case, white space and leading zeros.
std::optional<std::string> find_near_match(std::string_view words, size_t field_count,
                                           JoinTable& table, ThreadPool& pool);

}  // namespace mrclean
