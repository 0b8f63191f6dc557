#pragma once

#include <map>
#include <string>

#include "tests/model/naive_text.h"

namespace naive {

// Why a record goes no further. No reason means that it does.
struct Fate {
  std::string reason = {};
  std::string column = {};
  Texts failed = {};
};

// What --rejects says of a row, as members of its line: before the reason, and after it.
struct Source {
  std::string place;  // empty for a group's row
  std::string content;
};

Source source_of(const std::string& file, const Record& record);

// Keeps the counts and the lines of --rejects. Give it the rows in their order.
class Account {
 public:
  // Counts the record, and returns whether it goes on.
  bool admits(const std::string& file, const Record& record, const Fate& fate);
  // The same for a row that was read earlier.
  bool keeps(const Source& source, const Fate& fate);
  void add_empty_total() { ++empty_totals_; }
  void add(size_t count) { added_ += count; }
  void merge(size_t count) { merged_ += count; }
  void cut_by_top() { ++reasons_["filter"]; }

  const std::string& rejects() const { return rejects_; }
  std::string counts() const;

 private:
  size_t read_ = 0;
  size_t added_ = 0;
  size_t merged_ = 0;
  size_t empty_totals_ = 0;
  std::map<std::string, size_t> reasons_;
  std::string rejects_;
};

// The faults that any line of JSON can have. Without one, `object` is set.
Fate read_object(const Record& record, Object& object);

}  // namespace naive
