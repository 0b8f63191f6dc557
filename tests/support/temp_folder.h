#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mrclean {

// A new folder that goes, with all that it holds, when this object does. Names are relative to it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }

  // Makes any folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  // Throws if there is no such file.
  std::string read(std::string_view name) const;
  // Sorted, hidden ones too.
  std::vector<std::string> names(std::string_view folder = ".") const;
  // All that lies under a folder, by path from there: a file's bytes, or nothing for a folder.
  std::map<std::string, std::string> tree(std::string_view folder = ".") const;

 private:
  std::string path_;
};

}  // namespace mrclean
