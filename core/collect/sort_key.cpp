#include "core/collect/sort_key.h"

#include <array>
#include <cassert>

namespace mrclean {
namespace {

// These stand in for a column that a key does not need.
constexpr std::array<Number, most_rows> no_numbers{};
constexpr std::array<Time, most_rows> no_times{};
const std::array<Field, most_rows> no_fields{};

// The first byte of a natural key.
enum class NaturalClass : uint8_t { number, time, text, null };

// Five bytes hold the seconds, and in their lowest bit whether four bytes of a fraction follow.
char* write_instant(char* out, const CivilTime& time) {
  constexpr size_t seconds_size = 5;
  constexpr int64_t before_year_0 = int64_t{1} << 36;
  const bool has_fraction = time.nanosecond != 0;
  const auto seconds = static_cast<uint64_t>(time.unix_seconds() + before_year_0);
  store(out, __builtin_bswap64((2 * seconds + has_fraction) << (64 - 8 * seconds_size)));
  store(out + seconds_size, __builtin_bswap32(time.nanosecond));
  return out + seconds_size + (has_fraction ? sizeof(uint32_t) : 0);
}

// A zero ends a text, so its own bytes 0 and 1 become 1 1 and 1 2.
constexpr char end_of_text = 0;
constexpr char escape = 1;

char* write_text(char* out, std::string_view text) {
  if (!holds_any(text, [](Lanes bytes) { return bytes <= escape; }))
    return store(copy_padded(out, text), end_of_text);
  for (const char c : text) {
    if (c == end_of_text || c == escape) {
      out = store(out, escape);
      out = store(out, static_cast<char>(c + 1));
    } else {
      out = store(out, c);
    }
  }
  return store(out, end_of_text);
}

// Writes how many bytes the count takes, and then those bytes, the highest first.
char* write_count(char* out, uint64_t count) {
  const size_t size = significant_bytes(count);
  out = store(out, static_cast<char>(size));
  store(out, __builtin_bswap64(count << (64 - 8 * size)));
  return out + size;
}

// Moves `in` past the count. A size of 0 stands for the count 0.
uint64_t read_count(const char*& in) {
  const auto size = static_cast<size_t>(*in);
  assert(size <= sizeof(uint64_t));
  const char* bytes = in + 1;
  in = bytes + size;
  return size == 0 ? 0 : __builtin_bswap64(load<uint64_t>(bytes)) >> (64 - 8 * size);
}

// The first byte is the number's size in bytes, or a mark for a longer number or for text.
char* write_identifier(char* out, std::string_view id) {
  constexpr size_t digits_in_word = 19;
  constexpr char long_number = 9;
  constexpr char text = 10;
  if (!is_digits(id)) return write_text(store(out, text), id);
  while (id.size() > digits_in_word && id.front() == '0') id.remove_prefix(1);
  if (id.size() > digits_in_word) {
    out = store(out, long_number);
    out = store(out, __builtin_bswap32(static_cast<uint32_t>(id.size())));
    return copy_padded(out, id);
  }
  // The digits that do not fill a word come first, so most ids take no loop.
  size_t done = (id.size() - 1) % 8 + 1;
  uint64_t value = value_of_digits(leading_digits(load<uint64_t>(id.data()), done));
  for (; done < id.size(); done += 8) {
    value = value * 100'000'000 + value_of_digits(leading_digits(load<uint64_t>(&id[done]), 8));
  }
  return write_count(out, value);
}

char* write_natural(char* out, const Field& field, const Number& number, const Time& time,
                    const Type& type) {
  if (!number.null) return write_decimal_key(store(out, NaturalClass::number), number.value);
  if (!time.null) return write_instant(store(out, NaturalClass::time), time.value);
  if (type.is_null(field)) return store(out, NaturalClass::null);
  return write_text(store(out, NaturalClass::text), field.text());
}

// A natural key of a computed number or time needs no text, which would have to be written first.
const Field* fields_for(const SortKey& key, Batch& batch) {
  const Type& type = batch.type(key.slot);
  const bool is_computed = type == ValueType::number || type == ValueType::time;
  return key.order == KeyOrder::natural && is_computed ? no_fields.data() : batch.text(key.slot);
}

// Appends one key to the key of each row. `ends` is indexed by Row.
void append_keys(Batch& batch, SortKey key, Rows rows, char** ends) {
  const Type& type = batch.type(key.slot);
  const Field* fields = fields_for(key, batch);
  const Number* numbers = no_numbers.data();
  const Time* times = no_times.data();
  if (key.order == KeyOrder::natural) {
    if (type != ValueType::time) numbers = batch.read<Number>(key.slot);
    if (type != ValueType::number) times = batch.read<Time>(key.slot);
  }
  const auto write_all = [&](SortKey known) {
    for (const Row row : rows)
      ends[row] = write_key(ends[row], fields[row], numbers[row], times[row], known, type);
  };
  // The commonest keys are passed as constants, and so get loops with no test of them inside.
  if (!key.descending && key.order == KeyOrder::text) {
    write_all({key.slot, KeyOrder::text});
  } else if (!key.descending && key.order == KeyOrder::identifier) {
    write_all({key.slot, KeyOrder::identifier});
  } else {
    write_all(key);
  }
}

}  // namespace

char* write_key(char* out, const Field& field, const Number& number, const Time& time,
                const SortKey& key, const Type& type) {
  char* end = out;
  switch (key.order) {
    case KeyOrder::text: end = write_text(out, field.text()); break;
    case KeyOrder::natural: end = write_natural(out, field, number, time, type); break;
    case KeyOrder::identifier: end = write_identifier(out, field.text()); break;
    case KeyOrder::length: end = copy_padded(write_count(out, field.size), field.text()); break;
    case KeyOrder::verbatim: end = copy_padded(out, field.text()); break;
  }
  if (key.descending) {
    if (key.order == KeyOrder::natural && !key.reverses_classes) out += sizeof(NaturalClass);
    for (; out < end; out += lane_count) store(out, ~load<Lanes>(out));
  }
  return end;
}

char* write_position(char* out, Position position) {
  out = write_count(out, position.row);
  return position.part == 0 ? store(out, '\0') : write_count(out, position.part);
}

Position read_position(const char* in) {
  const uint64_t row = read_count(in);
  const uint64_t part = read_count(in);
  return {row, part};
}

[[gnu::flatten]] std::span<std::string_view> make_row_keys(Batch& batch,
                                                           std::span<const SortKey> keys,
                                                           Rows rows) {
  Arena& arena = batch.arena();
  // The work goes a column at a time, so that no row waits for the end of the one before it.
  std::array<size_t, most_rows> longest;
  for (const Row row : rows) longest[row] = longest_position + padding;
  for (const SortKey& key : keys) {
    const Field* fields = fields_for(key, batch);
    for (const Row row : rows) longest[row] += longest_key(fields[row]);
  }
  const std::span<std::string_view> made = arena.array<std::string_view>(batch.size());
  std::array<char*, most_rows> ends;
  for (const Row row : rows) {
    ends[row] = arena.array<char>(longest[row]).data();
    made[row] = {ends[row], 0};
  }
  for (const SortKey key : keys) append_keys(batch, key, rows, ends.data());
  for (const Row row : rows)
    made[row] = {made[row].data(), write_position(ends[row], batch.position(row))};
  return made;
}

std::string_view leading_text_key(std::string_view key) {
  return key.substr(0, key.find(end_of_text) + 1);
}

std::string_view read_text_key(std::string_view key, Arena& arena) {
  assert(key.ends_with(end_of_text));
  key.remove_suffix(1);
  if (key.find(escape) == key.npos) return key;
  char* out = arena.room(key.size());
  for (size_t i = 0; i < key.size(); ++i) {
    const bool is_escaped = key[i] == escape;
    if (is_escaped) ++i;
    out = store(out, is_escaped ? static_cast<char>(key[i] - 1) : key[i]);
  }
  return arena.keep(out);
}

}  // namespace mrclean
