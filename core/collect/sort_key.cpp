#include "core/collect/sort_key.h"

#include <array>

namespace mrclean {
namespace {

constexpr std::array<Number, most_rows> no_numbers{};
constexpr std::array<Time, most_rows> no_times{};
const std::array<Field, most_rows> no_fields{};

enum class NaturalClass : uint8_t { number, time, text, null };

// Five bytes hold the seconds, doubled, and one more if four bytes of a fraction follow.
char* write_instant(char* out, const CivilTime& time) {
  constexpr int64_t before_year_0 = int64_t{1} << 36;
  const auto seconds = static_cast<uint64_t>(time.unix_seconds() + before_year_0);
  store(out, __builtin_bswap64((2 * seconds + (time.nanosecond != 0)) << 24));
  store(out + 5, __builtin_bswap32(time.nanosecond));
  return out + (time.nanosecond != 0 ? 9 : 5);
}

// A zero ends the text, so its own bytes 0 and 1 become 1 1 and 1 2.
char* write_text(char* out, std::string_view text) {
  if (holds_any(text, [](Lanes bytes) { return bytes <= 1; })) {
    for (const char c : text) {
      const bool low = c == 0 || c == 1;
      if (low) *out++ = 1;
      *out++ = low ? static_cast<char>(c + 1) : c;
    }
  } else {
    out = copy_padded(out, text);
  }
  *out++ = 0;
  return out;
}

// Its size in bytes, and those bytes.
char* write_count(char* out, uint64_t count) {
  const size_t size = significant_bytes(count);
  *out++ = static_cast<char>(size);
  store(out, __builtin_bswap64(count << (64 - 8 * size)));
  return out + size;
}

uint64_t read_count(const char*& in) {
  const auto size = static_cast<size_t>(*in++);
  return size == 0
             ? 0
             : __builtin_bswap64(load<uint64_t>(std::exchange(in, in + size))) >> (64 - 8 * size);
}

// The first byte is the number's size in bytes, or a mark for a longer number or for text.
char* write_identifier(char* out, std::string_view id) {
  constexpr size_t digits_in_word = 19;
  constexpr char long_number = 9;
  constexpr char text = 10;
  if (!is_digits(id)) return write_text(store(out, text), id);
  while (id.size() > digits_in_word && id.front() == '0') id.remove_prefix(1);
  if (id.size() > digits_in_word) {
    out = store(store(out, long_number), __builtin_bswap32(static_cast<uint32_t>(id.size())));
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
    if (key.order == KeyOrder::natural && !key.reverses_classes) ++out;
    for (; out < end; out += lane_count) store(out, ~load<Lanes>(out));
  }
  return end;
}

char* write_position(char* out, Position position) {
  out = write_count(out, position.row);
  return position.part == 0 ? store(out, '\0') : write_count(out, position.part);
}

Position read_position(const char* in) { return {read_count(in), read_count(in)}; }

[[gnu::flatten]] std::span<std::string_view> make_row_keys(Batch& batch,
                                                           std::span<const SortKey> keys,
                                                           Rows rows) {
  Arena& arena = batch.arena();
  const auto is_natural = [](const SortKey& key) { return key.order == KeyOrder::natural; };
  const auto text_of = [&](const SortKey& key) {
    const Type& type = batch.type(key.slot);
    return is_natural(key) && (type == ValueType::number || type == ValueType::time)
               ? no_fields.data()
               : batch.text(key.slot);
  };
  // A column at a time, so that no row waits for the end of the one before it.
  std::array<size_t, most_rows> longest;
  for (const Row row : rows) longest[row] = longest_position + padding;
  for (const SortKey& key : keys) {
    const Field* fields = text_of(key);
    for (const Row row : rows) longest[row] += longest_key(fields[row]);
  }
  const std::span<std::string_view> made = arena.array<std::string_view>(batch.size());
  std::array<char*, most_rows> ends;
  for (const Row row : rows) made[row] = {ends[row] = arena.array<char>(longest[row]).data(), 0};
  for (const SortKey key : keys) {
    const Type& type = batch.type(key.slot);
    const Field* fields = text_of(key);
    const Number* numbers = is_natural(key) && type != ValueType::time
                                ? batch.read<Number>(key.slot)
                                : no_numbers.data();
    const Time* times =
        is_natural(key) && type != ValueType::number ? batch.read<Time>(key.slot) : no_times.data();
    // A loop for each kind of key, with no test of it inside.
    const auto write_all = [&](SortKey known) {
      for (const Row row : rows)
        ends[row] = write_key(ends[row], fields[row], numbers[row], times[row], known, type);
    };
    if (!key.descending && key.order == KeyOrder::text) {
      write_all({key.slot, KeyOrder::text});
    } else if (!key.descending && key.order == KeyOrder::identifier) {
      write_all({key.slot, KeyOrder::identifier});
    } else {
      write_all(key);
    }
  }
  for (const Row row : rows)
    made[row] = {made[row].data(), write_position(ends[row], batch.position(row))};
  return made;
}

std::string_view leading_text_key(std::string_view key) {
  return key.substr(0, key.find('\0') + 1);
}

std::string_view read_text_key(std::string_view key, Arena& arena) {
  key.remove_suffix(1);
  if (key.find('\1') == key.npos) return key;
  char* out = arena.room(key.size());
  for (size_t i = 0; i < key.size(); ++i)
    *out++ = key[i] == 1 ? static_cast<char>(key[++i] - 1) : key[i];
  return arena.keep(out);
}

}  // namespace mrclean
