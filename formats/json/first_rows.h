#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/decoder.h"
#include "core/data/schema.h"

namespace mrclean {

// What an input of JSON may be besides one object a line or one array.
struct JsonOptions {
  bool is_lenient = false;  // objects may span or share lines, and NaN and Infinity are null
  std::string records{};    // the path of the array that holds the objects, if one does
  std::string comment{};    // what a line begins with if it is one
};

// The first rows of JSON: its first lines, or else as many elements or objects. They tell which of
// three shapes the input has: one object a line, one array, or a sequence of objects that pays no
// heed to lines.
class JsonFirstRows {
 public:
  enum class Shape : uint8_t { lines, array, sequence };

  // The head is padded, and must outlive this object and the views that it gives.
  JsonFirstRows(std::string_view head, const JsonOptions& options);

  // Whether more of the input could change nothing.
  bool are_complete() const { return are_complete_; }
  Shape shape() const { return shape_; }
  const std::vector<std::string_view>& records() const { return records_; }
  // The keys in the order in which they appear.
  InputColumns columns() const;
  // If the rows are just one object that holds an array of objects, this is the path of that array.
  // Otherwise it is empty.
  std::string path_of_records() const;

  // Whether text of an unknown kind is JSON.
  static bool recognises(std::string_view head);

 private:
  void take_elements(std::string_view text);
  bool take_sequence(std::string_view head);
  void take_lines(std::string_view head);
  bool has_enough(size_t size) const {
    return records_.size() == first_row_count || size >= first_rows_size;
  }

  bool is_lenient_;
  Shape shape_ = Shape::lines;
  std::vector<std::string_view> records_;
  bool are_complete_ = false;
};

}  // namespace mrclean
