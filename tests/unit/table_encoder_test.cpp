#include <doctest/doctest.h>

#include "formats/delimited/encoder.h"
#include "tests/support/dice.h"

using namespace mrclean;

namespace {

// Returns each row as it is written, by the ends that the encoder reports.
std::vector<std::string> rows_of(const Encoder& encoder, Batch& batch) {
  Bytes out("an earlier batch\n");
  size_t start = out.size();
  std::vector<size_t> ends(batch.rows().size());
  encoder.encode(batch, out, ends.data());
  std::vector<std::string> rows;
  for (const size_t end : ends) {
    rows.emplace_back(out.view().substr(start, end - start));
    start = end;
  }
  REQUIRE(start == out.size());
  return rows;
}

// Most columns are clean. The others have one kind of awkward byte in a few rows.
void fill(Batch& batch, const Slots& slots, Dice& dice) {
  std::vector<std::string> awkward(slots.size());
  for (std::string& bytes : awkward) {
    if (dice.percent(20)) bytes = dice.pick({",", "\t", ";", "\"", "\n", "\r", "\x1F", "\",\n"});
  }
  for (size_t count = dice.between(1, 20); count > 0; --count) {
    for (const Slot slot : slots) {
      const std::string alphabet = "ab " + (dice.percent(20) ? awkward[slot] : "");
      const std::string text = dice.text(dice.size({0, 1, 3, 16, 40}), alphabet);
      const bool is_absent = slot > 0 && dice.percent(10);
      batch.column(slot)[batch.size()] =
          is_absent ? Field(FieldKind::absent) : Field(batch.arena().copy(text));
    }
    batch.add_row({}, 0);
  }
  batch.seal();
  batch.narrow([&](Row row) { return row == 0 || dice.percent(80); });
}

}  // namespace

// A separator of several bytes is never joined in bulk, and only its first decides on quotes. So an
// encoder with a byte added to the separator is the plain twin.
TEST_CASE("rows that are joined in bulk are those that are written field by field") {
  constexpr char added_byte = '~';
  const std::vector<SlotInfo> columns(4);
  const Slots slots{0, 1, 2, 3};
  Dice dice(1);
  for (const TableStyle style :
       {TableStyle::csv, TableStyle::tsv, TableStyle::ragged_tsv, TableStyle::lines}) {
    for (int round = 0; round < 60; ++round) {
      const std::string separator = dice.pick({",", "\t", ";"});
      const auto fast = make_table_encoder(style, slots, {}, separator);
      const auto plain = make_table_encoder(style, slots, {}, separator + added_byte);
      // An encoder learns from each batch which columns need quotes.
      for (int batches = 0; batches < 6; ++batches) {
        Batch batch(columns);
        fill(batch, slots, dice);
        std::vector<std::string> expected = rows_of(*plain, batch);
        for (std::string& row : expected) std::erase(row, added_byte);
        REQUIRE((rows_of(*fast, batch) == expected));
      }
    }
  }
}
