#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// The most bytes that the name of a file or a folder may have.
inline constexpr size_t longest_name = 255;

// The name of a key's file in a split output: visible, portable, and different for each key.
std::string file_name_for(std::string_view key, std::string_view extension);

}  // namespace mrclean
