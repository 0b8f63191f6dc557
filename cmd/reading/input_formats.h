#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/reading/reading_options.h"
#include "core/data/schema.h"

namespace mrclean {

// What an input's first rows show. That of the first input is widened by the columns of the others.
struct InputShape {
  InputColumns columns;
  bool has_names = false;              // as a header or as keys
  std::string_view output = "tsv";     // the format to write, unless the user says otherwise
  std::optional<char> decimal_mark{};  // if the rows have settled it
  std::string separator{};             // of a table
  bool lacks_header = false;           // though the options did not say so
  std::string input{};                 // its name
  bool is_header_evident = false;      // it has names over columns of values
  std::string header_text{};           // a table that begins so has the same columns; may be empty
  size_t first_width = 0;              // how many of the columns the first input has
  std::vector<std::string> partial_names{};  // of those that some inputs lack, for a note on all
};

// What a planned job wants of each input.
struct WantedColumns {
  InputShape first;  // slot i is its column i
  std::vector<Column> used;
  std::vector<std::string> replaced;  // names of the job's own, which an input may have too
  Slot unknown_members = no_slot;     // takes the keys that the first rows lack
  OtherColumns others = OtherColumns::pass;
  bool reads_numbers = false;
  std::vector<InputPlace> places{};
  std::vector<KeyObjection> objections{};  // to late keys
};

// One row of the table of formats.
struct InputFormat {
  std::string_view name;        // for --from
  std::string_view extensions;  // each followed by a space
  std::string_view separator;   // of a table: the likeliest, if its name tells
  bool is_table;
  bool (*recognises)(std::string_view head);  // may be null
  bool (*has_first_rows)(const ReadingOptions& options, std::string_view text);
  InputShape (*shape)(const InputFormat& format, const ReadingOptions& options, const Head& head);
  std::unique_ptr<Decoder> (*open)(const InputFormat& format, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted);
};

std::span<const InputFormat> input_formats();

// By --from, else by the input's name, else by its first rows.
const InputFormat& format_of(const ReadingOptions& options, const Head& head);
// By the options alone.
const InputFormat& format_of(const ReadingOptions& options);

// Looks past ".gz" and ".zst". Null if it is none of ours.
const InputFormat* format_by_extension(std::string_view path);

}  // namespace mrclean
