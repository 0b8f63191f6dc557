#pragma once

#include <filesystem>

namespace mrclean {

// Where the recipes and the Spark driver are. It is found from the program, so that an installed
// tree can be moved.
inline std::filesystem::path data_folder() {
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const auto in_build_tree = folder / "share/mrclean";
  return std::filesystem::exists(in_build_tree, ignored) ? in_build_tree
                                                         : folder.parent_path() / "share/mrclean";
}

}  // namespace mrclean
