#include "core/base/extension.h"

#include <algorithm>

#include "core/base/text.h"

namespace mrclean {

std::string extension_of(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  const size_t dot = path.find_last_of("./");
  std::string extension(dot != path.npos && path[dot] == '.' ? path.substr(dot) : "");
  std::ranges::transform(extension, extension.begin(), to_lower);
  return extension;
}

bool is_compression(std::string_view extension) {
  return extension == ".gz" || extension == ".zst" || extension == ".bz2" || extension == ".xz";
}

bool is_workbook(std::string_view extension) {
  return extension == ".xlsx" || extension == ".xlsm";
}

}  // namespace mrclean
