#pragma once

#include <string_view>

#include "core/data/reason.h"

namespace mrclean {

inline constexpr std::string_view encoding_advice =
    "The text is not UTF-8. Name its encoding, such as --encoding gb18030 or windows-1252.";
inline constexpr std::string_view utf16_advice =
    "The text has NUL bytes. If it is UTF-16, give --encoding utf-16le or utf-16be.";

// What to say of rows that are rejected for one reason, where their text tells no more.
struct Advice {
  Reason reason;
  std::string_view options;   // those for a misread input, as a list; may be empty
  std::string_view for_run;   // and for profile
  std::string_view for_task;  // unless the task has its own
};

// All its texts are empty for a reason that has none.
Advice advice_for(Reason reason);

}  // namespace mrclean
