#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "core/base/varint.h"
#include "core/data/batch.h"

namespace mrclean {

// Fields as they travel in a record, one after another:
//
//   | kind: 3 bits | size: 5 bits | text |                      up to 30 bytes
//   | kind: 3 bits | 31           | size: 32 bits | text |      longer
inline constexpr size_t packed_field_overhead = 5;
inline constexpr uint32_t long_field = 31;

// May write `padding` more.
inline char* pack_field(char* out, Field field) {
  *out++ =
      static_cast<char>(static_cast<uint32_t>(field.kind) << 5 | std::min(field.size, long_field));
  store(out, field.size);
  return copy_padded(out + (field.size < long_field ? 0 : sizeof field.size), field.text());
}

// Moves `in` past the field, which is a view of it.
inline Field unpack_field(const char*& in) {
  const auto lead = static_cast<unsigned char>(*in++);
  uint32_t size = lead & long_field;
  if (size == long_field) size = load<uint32_t>(std::exchange(in, in + sizeof size));
  return Field({std::exchange(in, in + size), size}, static_cast<FieldKind>(lead >> 5));
}

// A number is a varint of its scale, with a bit for its sign and one that says that it is not null.
// The two words of its magnitude follow, as varints too.
inline constexpr size_t longest_packed_number = 3 * longest_varint;

inline char* pack_number(char* out, const Number& number) {
  if (number.null) return store(out, '\0');
  const auto magnitude = static_cast<Uint128>(abs(number.value).mantissa);
  const uint64_t scale = static_cast<uint16_t>(number.value.scale);
  out = write_varint(out, scale << 2 | uint64_t{number.value.mantissa < 0} << 1 | 1);
  out = write_varint(out, static_cast<uint64_t>(magnitude));
  return write_varint(out, static_cast<uint64_t>(magnitude >> 64));
}

// Moves `in` past the number.
inline Number unpack_number(const char*& in) {
  const uint64_t head = read_varint(in);
  if (head == 0) return {};
  const uint64_t low = read_varint(in);
  const auto magnitude = static_cast<Int128>(Uint128{read_varint(in)} << 64 | low);
  const bool is_negative = (head & 2) != 0;
  return {{is_negative ? -magnitude : magnitude, static_cast<int16_t>(head >> 2)}, false};
}

// Some of a batch's columns, ready to be packed row by row.
class Packer {
 public:
  Packer(Batch& batch, std::span<const Slot> slots)
      : columns_(batch.arena().array<const Field*>(slots.size())) {
    for (size_t i = 0; i < slots.size(); ++i) columns_[i] = batch.text(slots[i]);
  }

  std::span<const Field*> columns() const { return columns_; }
  size_t longest(Row row) const {
    size_t size = 0;
    for (const Field* column : columns_) size += column[row].size + packed_field_overhead;
    return size;
  }

  char* pack(char* out, Row row) const {
    for (const Field* column : columns_) out = pack_field(out, column[row]);
    return out;
  }

  // For the end of a record, whose size tells that of the last field. Of that, it packs the kind.
  char* pack_to_end(char* out, Row row) const {
    if (columns_.empty()) return out;
    for (const Field* column : columns_.first(columns_.size() - 1))
      out = pack_field(out, column[row]);
    const Field last = columns_.back()[row];
    return copy_padded(store(out, static_cast<char>(last.kind)), last.text());
  }

  // Without the kinds, so that rows of equal text give equal bytes.
  char* pack_text(char* out, Row row) const {
    for (const Field* column : columns_) out = pack_field(out, Field(column[row].text()));
    return out;
  }

 private:
  std::span<const Field*> columns_;
};

// Writes the batch's next row, and returns the end of what it took.
inline const char* unpack_row(const char* packed, std::span<const Slot> slots, Batch& batch) {
  for (const Slot slot : slots) batch.column(slot)[batch.size()] = unpack_field(packed);
  return packed;
}

// The same for what pack_to_end() wrote.
inline void unpack_to_end(std::string_view packed, std::span<const Slot> slots, Batch& batch) {
  if (slots.empty()) return;
  const char* last = unpack_row(packed.data(), slots.first(slots.size() - 1), batch);
  batch.column(slots.back())[batch.size()] =
      Field({last + 1, packed.end()}, static_cast<FieldKind>(*last));
}

}  // namespace mrclean
