#pragma once

#include <string_view>

#include "core/data/reason.h"

namespace mrclean {

inline constexpr std::string_view encoding_advice =
    "The text is not UTF-8. Name its encoding, such as --encoding gb18030 or windows-1252.";
inline constexpr std::string_view utf16_advice =
    "The text has NUL bytes. If it is UTF-16, give --encoding utf-16le or utf-16be.";

// What to tell the user of rows that are rejected for one reason, where their text tells no more.
struct Advice {
  Reason reason;
  std::string_view options;   // a list of the options that can mend a misread input; may be empty
  std::string_view for_run;   // what `run` and `profile` say
  std::string_view for_task;  // what a task says, unless it has advice of its own
};

// For a reason that has no advice, all the texts are empty.
Advice advice_for(Reason reason);

}  // namespace mrclean
