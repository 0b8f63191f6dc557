#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "core/system/file.h"

namespace mrclean {

// Tells which files of an output folder have been edited since mrclean wrote them: those whose
// time of last change is later than that of the folder's list. The list's text holds no times, so
// that a job's output has the same bytes in every run.
//
// A copy that does not keep times would make files look edited that are not. So mrclean sets a
// list's time to a whole millisecond, and a list with any other time says nothing about its files.
class ListTime {
 public:
  // Sets the time of a list that has just been written. The new time is slightly before the file
  // system's present, so that an edit is later even if it comes in the same tick of its clock.
  static ListTime stamp(const File& list);
  // Reads the time of the list at `path`, which need not exist.
  static ListTime of(const std::string& path);

  bool is_edited(const std::string& path) const;
  // These move a file's time to the right side of the list's, if it is not there already.
  void mark_unedited(const std::string& path) const;
  void mark_edited(const std::string& path) const;

 private:
  explicit ListTime(const std::optional<struct stat>& list);

  std::optional<std::chrono::nanoseconds> time_;  // unset if the list says nothing
};

}  // namespace mrclean
