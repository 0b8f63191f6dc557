#pragma once

#include <string_view>

#include "formats/delimited/syntax.h"

namespace mrclean {

// Where the records of delimited text begin, mostly told from its last bytes. All text is padded.

// Of text that begins at a record: the size of the records that no later text can change.
size_t size_of_whole_records(std::string_view text, const Syntax& syntax);

// The same as if no quoted field held a line break.
size_t size_of_whole_lines(std::string_view text, const Syntax& syntax);

// Of text that begins anywhere: a late offset at which a record surely begins, or npos.
size_t find_record_start(std::string_view text, const Syntax& syntax);

// Of whole records that escape no separator or line end: their size without the rows of bare
// separators at their end, and the blank lines among those.
size_t size_without_empty_rows(std::string_view text, const Syntax& syntax);

// Of text that is whole records.
size_t start_of_last_record(std::string_view text, const Syntax& syntax);

}  // namespace mrclean
