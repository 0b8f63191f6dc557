#pragma once

#include <cstdint>
#include <span>

#include "core/collect/collector.h"
#include "core/data/batch.h"

// Fields in a row, as they travel in a record: a byte of kind and size, four more bytes for a
// long field's size, and the text.
namespace mrclean {

inline constexpr size_t packed_field_overhead = 5;
inline constexpr uint32_t long_field = 63;

inline char* pack_field(char* out, const Field& field) {
  const uint32_t kind = static_cast<uint32_t>(field.kind) << 6;
  if (field.size < long_field) {
    *out++ = static_cast<char>(kind | field.size);
  } else {
    *out++ = static_cast<char>(kind | long_field);
    out = store(out, field.size);
  }
  return copy_padded(out, field.text());
}

// Moves `in` past the field, which is a view of it.
inline Field unpack_field(const char*& in) {
  const auto lead = static_cast<unsigned char>(*in++);
  uint32_t size = lead & long_field;
  if (size == long_field) {
    size = load<uint32_t>(in);
    in += sizeof size;
  }
  in += size;
  return Field({in - size, size}, static_cast<FieldKind>(lead >> 6));
}

// Some of a batch's columns, ready to be packed row by row.
class Packer {
 public:
  Packer(Batch& batch, std::span<const Slot> slots)
      : columns_(batch.arena().array<Field*>(slots.size())) {
    for (size_t i = 0; i < slots.size(); ++i) columns_[i] = batch.column(slots[i]);
  }

  size_t longest(Row row) const {
    size_t size = 0;
    for (const Field* column : columns_) size += column[row].size + packed_field_overhead;
    return size;
  }
  char* pack(char* out, Row row) const {
    for (const Field* column : columns_) out = pack_field(out, column[row]);
    return out;
  }
  // Without the kinds, so that rows of equal text give equal bytes.
  char* pack_text(char* out, Row row) const {
    for (const Field* column : columns_) out = pack_field(out, Field(column[row].text()));
    return out;
  }

 private:
  std::span<Field*> columns_;
};

// Gives the outlet the rows of records whose value is a position and then the packed `slots`.
inline void emit_packed_rows(std::span<const SortEntry> entries, std::span<const Slot> slots,
                             Outlet& outlet) {
  Batch& batch = outlet.batch;
  for_each_record(entries, [&](SortRecord record) {
    const char* next = record.value().data() + sizeof(uint64_t);
    for (const Slot slot : slots) batch.column(slot)[batch.size()] = unpack_field(next);
    outlet.add_row(load<uint64_t>(record.value().data()));
  });
}

}  // namespace mrclean
