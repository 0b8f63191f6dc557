#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Finds where the last whole record ends, in JSON whose records are not lines.
//
// That depends on the depth of brackets, and so on all the text before. To let the workers share
// the search, each outlines its own block beforehand, with depths counted from the block's start.
// It does so for both cases: that the block begins outside a string, and that it begins within one.
// When the block's turn comes, only the unfinished record before it is walked. That tells which
// case holds and how deep the block begins, and the outline then gives the answer.
namespace mrclean {

// What ends a record.
enum class RecordEnd : uint8_t {
  comma,    // in an array
  bracket,  // where objects follow one another
};

// The size of the whole records at the start of padded text, found by a walk through all of it. An
// array's last element, which no comma follows, is not among them.
size_t size_of_whole_json_records(std::string_view text, RecordEnd record_end);

class BlockOutline {
 public:
  // The block is padded, and may begin and end anywhere. No view of it is kept.
  explicit BlockOutline(std::string_view block);

  // The fast twin of size_of_whole_json_records(). The text must end as the block did.
  size_t size_of_whole_records(std::string_view text, RecordEnd record_end) const;

 private:
  // The course of the depth through the outlined bytes. An end of 0 means that there is none.
  struct Depths {
    ptrdiff_t present = 0;
    ptrdiff_t lowest = 0;
    size_t last_comma_end = 0;    // just after the last comma at the lowest depth
    size_t last_bracket_end = 0;  // just after the last bracket that came back to that depth

    // Takes the marks outside strings of the 64 bytes from `offset` on.
    void follow(size_t offset, uint64_t opening, uint64_t closing, uint64_t commas);
  };

  size_t size_;  // of the outlined bytes, which are all of the block but its very start
  Depths if_outside_string_;
  Depths if_within_string_;
};

}  // namespace mrclean
