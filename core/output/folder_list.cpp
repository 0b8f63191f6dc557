#include "core/output/folder_list.h"

#include <fcntl.h>

#include <charconv>

#include "core/system/file.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

constexpr std::string_view signature = "mrclean folder ";
constexpr unsigned version = 1;

std::string line_for(std::string_view name) {
  std::string line;
  for (const char c : name) {
    if (c == '\\' || is_line_end(c)) line += '\\';
    line += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return line;
}

// 0 if it is not the first line of a list.
unsigned version_in(std::string_view line) {
  unsigned found = 0;
  if (line.starts_with(signature)) {
    std::from_chars(line.data() + signature.size(), line.data() + line.size(), found);
  }
  return found;
}

}  // namespace

std::string FolderList::text_for(std::span<const std::string> names) {
  std::string text = fmt::format("{}{}\n", signature, version);
  for (const std::string& name : names) text += line_for(name) + '\n';
  return text;
}

FolderList::FolderList(const std::string& folder, const std::string& name) {
  const std::string path = fmt::format("{}/{}", folder, file_name);
  const std::optional<struct stat> status = status_of(path);
  if (!status || !S_ISREG(status->st_mode)) return;
  const File file = File::open(path, O_RDONLY, fmt::format("the {} list of {}", file_name, name));
  std::string text(static_cast<size_t>(file.status().st_size), '\0');
  text.resize(file.read_at(text.data(), text.size(), 0));
  read(text, name);
}

void FolderList::read(std::string_view text, const std::string& name) {
  const unsigned found = version_in(take_line(text));
  if (found == 0) {
    throw usage_error(
        "the {} list of {} is not one that mrclean wrote; choose another folder, or empty this one",
        file_name, name);
  }
  if (found > version) {
    throw usage_error(
        "{} was written by a newer mrclean (folder format {}; this one reads up to {}); "
        "upgrade, or choose another folder",
        name, found, version);
  }
  lines_.emplace(file_name);
  while (!text.empty()) lines_.emplace(take_line(text));
}

bool FolderList::names(std::string_view file) const { return lines_.contains(line_for(file)); }

Error foreign_file_error(std::string_view folder, std::string_view file) {
  return usage_error(
      "the output folder {} holds {}, which mrclean did not write and will not delete; "
      "choose a new or empty folder, or move that away",
      folder, in_quotes(file));
}

}  // namespace mrclean
