#pragma once

#include <algorithm>
#include <cassert>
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
inline constexpr unsigned packed_size_bits = 5;
inline constexpr uint32_t long_field = (1U << packed_size_bits) - 1;
inline constexpr size_t packed_field_overhead = 1 + sizeof(uint32_t);  // at most

// Returns the end of the packed field. It may overwrite `padding` bytes after that.
inline char* pack_field(char* out, Field field) {
  const uint32_t kind_bits = static_cast<uint32_t>(field.kind) << packed_size_bits;
  *out++ = static_cast<char>(kind_bits | std::min(field.size, long_field));
  // The long size is always written, and a short field's text covers it. That saves a branch.
  store(out, field.size);
  return copy_padded(out + (field.size < long_field ? 0 : sizeof field.size), field.text());
}

// Moves `in` past a packed field, and returns a view of that.
inline Field unpack_field(const char*& in) {
  const auto lead = static_cast<unsigned char>(*in++);
  uint32_t size = lead & long_field;
  if (size == long_field) {
    size = load<uint32_t>(in);
    in += sizeof size;
  }
  const Field field({in, size}, static_cast<FieldKind>(lead >> packed_size_bits));
  in += size;
  return field;
}

// A null number is packed as one zero byte, and any other as three varints:
//
//   | scale: 16 bits, is negative: 1 bit, 1 | low word of the magnitude | high word |
inline constexpr size_t longest_packed_number = 3 * longest_varint;
inline constexpr unsigned packed_scale_shift = 2;
inline constexpr unsigned packed_sign_shift = 1;

inline char* pack_number(char* out, const Number& number) {
  if (number.null) return store(out, '\0');
  assert(number.value.scale == static_cast<int16_t>(number.value.scale));
  const auto magnitude = static_cast<Uint128>(abs(number.value).mantissa);
  const uint64_t scale = static_cast<uint16_t>(number.value.scale);
  const uint64_t is_negative = number.value.mantissa < 0;
  out = write_varint(out, scale << packed_scale_shift | is_negative << packed_sign_shift | 1);
  out = write_varint(out, static_cast<uint64_t>(magnitude));
  return write_varint(out, static_cast<uint64_t>(magnitude >> 64));
}

// Moves `in` past a packed number, and returns that.
inline Number unpack_number(const char*& in) {
  const uint64_t head = read_varint(in);
  if (head == 0) return {};
  const uint64_t low = read_varint(in);
  const uint64_t high = read_varint(in);
  const auto magnitude = static_cast<Int128>(Uint128{high} << 64 | low);
  const bool is_negative = (head >> packed_sign_shift & 1) != 0;
  const auto scale = static_cast<int16_t>(head >> packed_scale_shift);
  return {Decimal(is_negative ? -magnitude : magnitude, scale), false};
}

// Packs some of a batch's columns, row by row. It lives until the batch is cleared. Each way to
// pack needs longest() bytes and padding, and returns the end of what it wrote.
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

  // Packs the fields that end a record. The last is only a byte for its kind and then its text,
  // since the record's size tells its own.
  char* pack_to_end(char* out, Row row) const {
    if (columns_.empty()) return out;
    for (const Field* column : columns_.first(columns_.size() - 1))
      out = pack_field(out, column[row]);
    const Field last = columns_.back()[row];
    return copy_padded(store(out, static_cast<char>(last.kind)), last.text());
  }

  // Packs the fields without their kinds, so that rows of equal text give equal bytes.
  char* pack_text(char* out, Row row) const {
    for (const Field* column : columns_) out = pack_field(out, Field(column[row].text()));
    return out;
  }

 private:
  std::span<const Field*> columns_;
};

// Writes the batch's next row from what Packer::pack() wrote, and returns the end of that.
inline const char* unpack_row(const char* packed, std::span<const Slot> slots, Batch& batch) {
  assert(batch.room() > 0);
  for (const Slot slot : slots) batch.column(slot)[batch.size()] = unpack_field(packed);
  return packed;
}

// Writes the batch's next row from what Packer::pack_to_end() wrote.
inline void unpack_to_end(std::string_view packed, std::span<const Slot> slots, Batch& batch) {
  if (slots.empty()) return;
  const char* last = unpack_row(packed.data(), slots.first(slots.size() - 1), batch);
  assert(last < packed.end());
  batch.column(slots.back())[batch.size()] =
      Field({last + 1, packed.end()}, static_cast<FieldKind>(*last));
}

}  // namespace mrclean
