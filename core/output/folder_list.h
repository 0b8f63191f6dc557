#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "core/base/error.h"

namespace mrclean {

// The hidden list by which an output folder's files are known as mrclean's own. Every later
// release must read this format; docs/output.md describes it.
class FolderList {
 public:
  static constexpr std::string_view file_name = ".mrclean";

  static std::string text_for(std::span<const std::string> names);

  // Reads the list of `folder`, which errors call `name`. Without one, nothing is listed.
  FolderList(const std::string& folder, const std::string& name);
  // An empty list, for read().
  FolderList() = default;

  // Takes the text of the list of the folder `name`.
  void read(std::string_view text, const std::string& name);
  bool names(std::string_view file) const;

 private:
  std::unordered_set<std::string> lines_;
};

// The refusal to replace a folder that holds a file which its list does not name.
Error foreign_file_error(std::string_view folder, std::string_view file);

}  // namespace mrclean
