#include "core/output/folder_list.h"

#include <fcntl.h>

#include <algorithm>
#include <charconv>

#include "core/system/file.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

constexpr std::string_view signature = "mrclean folder ";
// A folder gets the first version that can describe it, so that older releases open what they can.
constexpr unsigned flat_version = 1;
constexpr unsigned nested_version = 2;

std::string line_for(std::string_view name) {
  std::string line;
  for (const char c : name) {
    switch (c) {
      case '\\': line += R"(\\)"; break;
      case '\n': line += R"(\n)"; break;
      case '\r': line += R"(\r)"; break;
      default: line += c;
    }
  }
  return line;
}

// The version that a list's first line gives, or 0 if the line is no such thing.
unsigned version_in(std::string_view line) {
  unsigned found = 0;
  if (line.starts_with(signature)) {
    std::from_chars(line.data() + signature.size(), line.data() + line.size(), found);
  }
  return found;
}

Error foreign_file_error(std::string_view folder, std::string_view file) {
  return usage_error(
      "the output folder {} holds {}, which mrclean did not write and will not delete; "
      "choose a new or empty folder, or move that away",
      folder, in_quotes(file));
}

}  // namespace

std::vector<std::string> folders_above(std::string_view path) {
  std::vector<std::string> folders;
  for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    folders.emplace_back(path.substr(0, slash));
  }
  return folders;
}

std::string FolderList::text_for(std::span<const std::string> paths) {
  const bool is_nested = std::ranges::any_of(
      paths, [](const std::string& path) { return path.find('/') != path.npos; });
  std::string text = fmt::format("{}{}\n", signature, is_nested ? nested_version : flat_version);
  for (const std::string& path : paths) text += line_for(path) + '\n';
  return text;
}

FolderList::FolderList(const std::string& folder, const std::string& name) {
  const std::string path = fmt::format("{}/{}", folder, file_name);
  const std::optional<struct stat> status = status_of(path);
  if (!status || !S_ISREG(status->st_mode)) return;
  const File file = File::open(path, O_RDONLY, fmt::format("the {} list of {}", file_name, name));
  read(file.read_all(), name);
}

void FolderList::read(std::string_view text, const std::string& name) {
  const unsigned found = version_in(take_line(text));
  if (found == 0) {
    throw usage_error(
        "the {} list of {} is not one that mrclean wrote; choose another folder, or empty this one",
        file_name, name);
  }
  if (found > nested_version) {
    throw usage_error(
        "{} was written by a newer mrclean (folder format {}; this one reads up to {}); "
        "upgrade, or choose another folder",
        name, found, nested_version);
  }
  lines_.emplace(file_name);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    lines_.emplace(line);
    for (std::string& folder : folders_above(line)) folders_.insert(std::move(folder));
  }
}

bool FolderList::has(std::string_view file) const { return lines_.contains(line_for(file)); }

FolderContents FolderList::check_contents(const ListEntries& list_entries,
                                          const std::string& name) const {
  FolderContents contents;
  std::vector<std::string> unvisited{""};
  while (!unvisited.empty()) {
    const std::string within = std::move(unvisited.back());
    unvisited.pop_back();
    for (const FolderEntry& entry : list_entries(within)) {
      std::string path = within + entry.name;
      if (entry.kind == FolderEntry::Kind::folder && folders_.contains(line_for(path))) {
        unvisited.push_back(path + '/');
        contents.folders.push_back(std::move(path));
      } else if (entry.kind != FolderEntry::Kind::file || !has(path)) {
        throw foreign_file_error(name, path);
      } else if (path != file_name) {
        contents.files.push_back(std::move(path));
      }
    }
  }
  std::ranges::sort(contents.files);
  std::ranges::sort(contents.folders);
  return contents;
}

}  // namespace mrclean
