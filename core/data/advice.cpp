#include "core/data/advice.h"

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

constexpr std::string_view quote_advice =
    "Give --no-quotes if quotes are plain text here, or --delimiter if the separator is misread.";

constexpr auto all_advice = std::to_array<Advice>({
    {Reason::field_count, "--delimiter, --skip, --pad or --columns",
     "Rows do not have the table's columns. Give --skip N if the table begins lower down, "
     "--delimiter if the separator is misread, --pad for short rows, or --header --columns (a last "
     "`rest...` takes what is left).",
     ""},
    {Reason::bad_quote, "--no-quotes, --escaped-quotes or --backslash", quote_advice, quote_advice},
    {Reason::bad_encoding, "--encoding", encoding_advice, encoding_advice},
    {Reason::bad_json, "--from",
     "JSON input must be objects, or one array of them. Name an array within an object with "
     "--records, and pass over lines above it with --skip N. An object may not give two values to "
     "one key; `jq -c .` keeps the last.",
     "JSON input must be one object a line, or one array of objects; `jq -c .` makes it so."},
    {Reason::bad_layout, "--columns",
     "A column cuts a character in two; --columns counts bytes of UTF-8.", ""},
    {Reason::bad_time, "", R"(Give the pattern, as in time(x, "%d/%m/%y %H:%M").)", ""},
    {Reason::bad_number, "",
     "It is needed as a number. Take off a unit with amount(x), compare text with a \"quoted\" "
     "value, or declare a word for no value with --null.",
     ""},
    {Reason::out_of_range, "", "A number has too many digits, or is divided by zero.", ""},
    {Reason::check, "", "To drop such rows without failing, write --where for --check.", ""},
    {Reason::no_match, "--pattern",
     "Mend --pattern, or give --skip N if the lines begin lower down.", ""},
});

}  // namespace

Advice advice_for(Reason reason) {
  const auto* found = std::ranges::find(all_advice, reason, &Advice::reason);
  return found == all_advice.end() ? Advice{reason, "", "", ""} : *found;
}

}  // namespace mrclean
