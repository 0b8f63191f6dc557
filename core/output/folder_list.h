#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace mrclean {

struct FolderEntry {
  enum class Kind : uint8_t { file, folder, other };

  std::string name;
  Kind kind;
};

// What an output folder holds at any depth, besides its list. The paths start from the folder, and
// are sorted, so a folder comes before what it holds.
struct FolderContents {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

// The folders that hold a file of an output, outermost first: a/b/c lies in a and in a/b.
std::vector<std::string> folders_above(std::string_view path);

// The hidden list by which an output folder's files are known as mrclean's own. Every later
// release must read this format; docs/output.md describes it.
class FolderList {
 public:
  static constexpr std::string_view file_name = ".mrclean";
  // Takes the path of a folder within the output, which is empty or ends in a slash.
  using ListEntries = std::function<std::vector<FolderEntry>(const std::string& within)>;

  static std::string text_for(std::span<const std::string> paths);

  // Reads the list of `folder`, which errors call `name`. Without one, nothing is listed.
  FolderList(const std::string& folder, const std::string& name);
  // Makes an empty list, which read() can fill.
  FolderList() = default;

  // Takes the text of the list of the folder `name`.
  void read(std::string_view text, const std::string& name);
  bool has(std::string_view file) const;

  // Walks the folder `name`, and throws a usage error if it holds anything that is not listed.
  // The list's lines are only compared with what is found, so none can lead out of the folder.
  FolderContents check_contents(const ListEntries& list_entries, const std::string& name) const;

 private:
  std::unordered_set<std::string> lines_;
  std::unordered_set<std::string> folders_;  // spelled as in the lines
};

}  // namespace mrclean
