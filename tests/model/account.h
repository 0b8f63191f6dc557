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
  size_t rank = 0;  // among the records, or among the rows of its group step
  std::string file = {};
};

// Keeps the counts and the lines of --rejects and --changes.
class Account {
 public:
  // Describes the record that is admitted next.
  Source source_of(const std::string& file, const Record& record) const;
  // Counts the record, and returns whether it goes on.
  bool admits(const std::string& file, const Record& record, const Fate& fate);
  // Counts the fate of a row that was read earlier, and returns whether it goes on.
  bool keeps(const Source& source, const Fate& fate);
  void add_empty_total() { ++empty_totals_; }
  void add(size_t count) { added_ += count; }
  void merge(size_t count) { merged_ += count; }
  void cut_by_top() { ++reasons_["filter"]; }
  // What is discarded from now on is listed after the rest.
  void gather() { ++section_; }
  // Lists the cell if its text differs.
  void change(const Source& source, const std::string& step, const std::string& column,
              const std::string& before, const std::string& after);

  std::string rejects() const;
  std::string changes() const;
  std::string counts() const;

 private:
  size_t read_ = 0;
  size_t added_ = 0;
  size_t merged_ = 0;
  size_t empty_totals_ = 0;
  std::map<std::string, size_t> reasons_;
  size_t section_ = 0;
  std::multimap<std::pair<size_t, size_t>, std::string> rejects_;  // by section and rank
  std::multimap<std::pair<size_t, size_t>, std::string> changes_;
};

// Finds the faults that any line of JSON can have. If there is none, `object` is set.
Fate read_object(const Record& record, Object& object);

}  // namespace naive
