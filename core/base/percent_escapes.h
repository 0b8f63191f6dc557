#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// The characters that some file system or other does not allow in a name, and % itself.
inline constexpr std::string_view reserved_in_names = "/\\:*?\"<>|%";

// Returns the byte as %XX, in capitals.
std::string percent_escape(char byte);

// Removes the first character of `text`, and returns it as it stands in a file's name. If it is one
// of `reserved`, or is not safe for a terminal, only its first byte is removed and escaped.
std::string take_name_character(std::string_view& text, std::string_view reserved);

// Decodes each %XX. Any other % stays.
std::string without_percent_escapes(std::string_view text);

}  // namespace mrclean
