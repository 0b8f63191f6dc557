#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

namespace mrclean {

// The hidden list by which an output folder's files are known as mrclean's own. Every later
// release must read this format; docs/output.md describes it.
class FolderList {
 public:
  static constexpr std::string_view file_name = ".mrclean";

  static std::string text_for(std::span<const std::string> names);

  // Reads the list of `folder`, which errors call `name`. Without one, nothing is listed.
  FolderList(const std::string& folder, const std::string& name);

  bool names(std::string_view file) const;

 private:
  std::unordered_set<std::string> lines_;
};

}  // namespace mrclean
