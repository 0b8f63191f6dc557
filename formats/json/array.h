#pragma once

#include <string_view>

// Finds the elements of a top-level array by brackets and strings alone. All text is padded.
namespace mrclean {

// Where the array's elements begin: after its `[`, or npos if the text does not begin with one.
size_t array_start(std::string_view text);
// The offset of the comma or bracket that ends the element at the start of `text`, or npos.
size_t element_end(std::string_view text);
// The size of up to `most` elements that a comma follows, with their commas. Lowers `most` by them.
size_t size_of_elements(std::string_view text, size_t& most);

// Whether an input is one array, and not JSON lines of which the first begins with a bracket.
bool is_one_array(std::string_view head);

}  // namespace mrclean
