#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/arena.h"
#include "core/input/stream.h"

namespace mrclean {

// Gathers the text of one string from the XML within it: a <t>, or runs of rich text that have one
// each. A Japanese string may also carry its reading, in <rPh>, which is no part of it.
class StringText {
 public:
  void start(std::string_view name) { set(name, true); }
  void end(std::string_view name) { set(name, false); }
  // Whether the text that comes now belongs to the string.
  bool is_open() const { return in_text_ && !in_reading_; }

 private:
  void set(std::string_view name, bool is_inside) {
    if (name == "t") in_text_ = is_inside;
    if (name == "rPh") in_reading_ = is_inside;
  }

  bool in_text_ = false;
  bool in_reading_ = false;
};

// The strings that a workbook's cells refer to by number, each as a field of a sheet's text.
class SharedStrings {
 public:
  // Reads the part, of `size` bytes. Throws as soon as the strings take more than `memory`.
  void read(std::unique_ptr<Stream> xml, uint64_t size, const std::string& name, uint64_t memory);

  void add(std::string_view field) { fields_.push_back(text_.copy(field)); }
  size_t size() const { return fields_.size(); }
  // The text is padded.
  std::string_view operator[](size_t index) const {
    assert(index < size());
    return fields_[index];
  }
  uint64_t footprint() const { return text_.footprint() + size() * sizeof(std::string_view); }

 private:
  Arena text_;
  std::deque<std::string_view> fields_;
};

}  // namespace mrclean
