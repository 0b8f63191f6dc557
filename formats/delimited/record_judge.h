#pragma once

#include <cstdint>

#include "formats/delimited/table_decoder.h"

namespace mrclean {

// Why a record is no row of the table, or else Reason::none. With `is_known_utf8`, its text needs
// no check. Throws a LineError for a header that comes again with other columns.
Reason judge_record(const SplitRecord& record, uint32_t line, const TableLayout& layout,
                    const RepeatedHeader& header, bool is_known_utf8);

}  // namespace mrclean
