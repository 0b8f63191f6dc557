#pragma once

#include <string>
#include <string_view>

namespace mrclean::expr {

// These two spell any name or text for an expression or a list of columns. The result is one line,
// and safe for a terminal. A name's control characters become spaces, by which a job still finds
// it.
std::string quoted_name(std::string_view name);
std::string quoted_text(std::string_view text);
// Returns a regular expression that matches just this text.
std::string regex_for(std::string_view text);

// Returns the offset of the quote that closes the one at `start`, or else the text's size. It is
// for cutting an option into parts, before the lexer reads them.
size_t find_closing_quote(std::string_view text, size_t start);

}  // namespace mrclean::expr
