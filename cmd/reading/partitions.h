#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/reading/input_formats.h"
#include "core/input/inputs.h"

// Hive's folders. A row of DIR/day=1/part.csv has the column `day`, though its file does not.
//
// The formats know nothing of this. The folders' columns follow those of the files, a format reads
// an input as if it lacked them, and its decoder is then wrapped in one that fills them in.
namespace mrclean {

// Appends the columns that the inputs' folders name, unless `columns` has them.
void add_partition_columns(std::span<const Input> inputs, InputColumns& columns);

// What a format is to read, if only the first `own_count` columns are in the files.
WantedColumns without_partition_columns(WantedColumns wanted, size_t own_count);

// Whether the input's folders give its rows a column of this name.
bool has_partition(const Head& head, std::string_view column);

// Wraps `decoder`, so that the input's folders fill each wanted column that a row lacks. The
// decoder itself writes nothing to the slots from `first_unread` on. It is returned as it is if
// there is nothing to fill.
std::unique_ptr<Decoder> with_partitions(std::unique_ptr<Decoder> decoder, const Head& head,
                                         const WantedColumns& wanted, size_t first_unread,
                                         FieldStyle style);

}  // namespace mrclean
