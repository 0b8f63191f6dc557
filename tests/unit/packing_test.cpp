#include "core/data/packing.h"

#include <doctest/doctest.h>

#include "core/data/key_table.h"
#include "tests/support/dice.h"

using namespace mrclean;

TEST_CASE("the keys of short fields and of long ones are both what a Packer packs") {
  Dice dice(1);
  const std::vector<SlotInfo> columns(3);
  const Slots slots{0, 1, 2};
  for (const size_t longest : {0, 1, 15, 16, 30, 31, 70}) {
    Batch batch(columns);
    while (batch.room() > 0) {
      for (const Slot slot : slots) {
        const std::string text = dice.text(dice.below(longest + 1), "ab");
        const FieldKind kind = dice.percent(50) ? FieldKind::text : FieldKind::literal;
        batch.column(slot)[batch.size()] = Field(batch.arena().copy(text), kind);
      }
      batch.add_row({}, 0);
    }
    batch.seal();
    const std::span<HashedKey> keys = hash_columns(batch, slots);
    const Packer packer(batch, std::span(slots).first(2));
    for (const Row row : batch.rows()) {
      Bytes expected;
      expected.end_at(packer.pack_text(expected.room(packer.longest(row)), row));
      expected.append(batch.column(2)[row].text());
      REQUIRE(keys[row].key == expected.view());
      // The two copies are followed by different bytes, which must not reach the hash.
      REQUIRE(keys[row].hash == hash_of(expected.view()));
      std::string_view key = keys[row].key;
      for (const Slot slot : slots)
        REQUIRE(take_key_field(key, slot == slots.back()) == batch.column(slot)[row].text());
    }
  }
}

TEST_CASE("a packed number comes back as it was") {
  const Int128 large = Int128{1} << 100;
  for (const Decimal& value :
       {Decimal(0), Decimal(-1, 400), Decimal(large, -400), Decimal(-large - 1, 2)}) {
    std::array<char, longest_packed_number> bytes{};
    const char* end = pack_number(bytes.data(), {value, false});
    const char* next = bytes.data();
    const Number number = unpack_number(next);
    CHECK(next == end);
    CHECK(!number.null);
    CHECK((number.value.mantissa == value.mantissa));
    CHECK(number.value.scale == value.scale);
  }
}
