#pragma once

#include <string_view>

#include "formats/delimited/syntax.h"

namespace mrclean {

// Where the records of delimited text begin, mostly told from its last bytes. All text is padded.

// The size of the records that no later text can change. The text must begin at a record.
size_t size_of_whole_records(std::string_view text, const Syntax& syntax);

// The size of the whole lines, which are the whole records if no quoted field holds a line break.
size_t size_of_whole_lines(std::string_view text, const Syntax& syntax);

// A late offset at which a record surely begins, or npos. The text may begin anywhere.
size_t find_record_start(std::string_view text, const Syntax& syntax);

// The size of the text without the rows of bare separators at its end, and the blank lines among
// those. It must be whole records that escape no separator or line end.
size_t size_without_empty_rows(std::string_view text, const Syntax& syntax);

// The text must be whole records.
size_t start_of_last_record(std::string_view text, const Syntax& syntax);

}  // namespace mrclean
