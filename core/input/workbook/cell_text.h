#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"

// What a cell holds, as a field of a sheet's text (see SheetLines).
namespace mrclean {

// What a cell's number format says that its number is.
enum class NumberKind : uint8_t { number, date, date_and_clock, clock, duration };

// A style names its format by a number if that is one of those which every workbook has.
NumberKind kind_of_built_in_format(uint64_t id);
// Judges a format by its code, such as "d mmm yyyy;@".
NumberKind kind_of_format(std::string_view code);

// Serial days count from 1900 or, in workbooks from early Macs, from 1904.
enum class Calendar : uint8_t { from_1900, from_1904 };

struct NumberStyle {
  Calendar calendar = Calendar::from_1900;
  char decimal_mark = '.';
};

// Each of these appends one field to `line`, and takes padded text as the XML has it.

// Excel's escapes, such as _x000D_, are resolved.
void append_string(std::string_view stored, Bytes& line);
// Text that is not a number is appended as a string.
void append_number(std::string_view stored, NumberKind kind, NumberStyle style, Bytes& line);
// Strict workbooks store a date as ISO 8601, not as a number.
void append_iso_date(std::string_view stored, NumberKind kind, Bytes& line);

}  // namespace mrclean
