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

// What an input's first rows show. The first input's shape is then widened by the columns of the
// others, and so becomes the job's.
struct InputShape {
  InputColumns columns;
  bool has_names = false;              // as a header or as keys
  std::string_view output = "tsv";     // the format to write, unless the user says otherwise
  std::optional<char> decimal_mark{};  // if the rows have settled it
  std::string separator{};             // of a table
  bool lacks_header = false;           // its first row is data, though no option said so
  std::string input{};                 // its name
  bool is_header_evident = false;      // it has names over columns of values
  std::string header_text{};  // if not empty, any table that begins so has the same columns
  size_t first_width = 0;     // how many of the columns the first input has
  std::vector<std::string>
      partial_names{};  // columns that some inputs lack, if one note names them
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
  std::string_view separator;   // the likeliest, for a table whose format was named
  bool is_table;
  // Whether text under a name that tells nothing is in this format. May be null.
  bool (*recognises)(std::string_view head);
  bool (*has_first_rows)(const ReadingOptions& options, std::string_view text);
  InputShape (*shape)(const InputFormat& format, const ReadingOptions& options, const Head& head);
  std::unique_ptr<Decoder> (*open)(const InputFormat& format, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted);
};

std::span<const InputFormat> input_formats();

// Chooses an input's format by --from, else by the input's name, else by its first rows.
const InputFormat& format_of(const ReadingOptions& options, const Head& head);
// Chooses by the options alone. Without --from, the result waits for the first rows of either a
// table or JSON.
const InputFormat& format_of(const ReadingOptions& options);

// Looks past the extension of a compression, such as ".gz". Null if no format has the extension.
const InputFormat* format_by_extension(std::string_view path);

}  // namespace mrclean
