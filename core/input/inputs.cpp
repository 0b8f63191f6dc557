#include "core/input/inputs.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iterator>

#include "core/base/extension.h"
#include "core/system/file.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

Input input_for(const std::string& name, const struct stat& status) {
  const bool regular = S_ISREG(status.st_mode);
  return {name, regular, regular ? static_cast<uint64_t>(status.st_size) : 0};
}

Input standard_input() {
  Input input = input_for("-", File::inherited(STDIN_FILENO, "standard input").status());
  const off_t offset = std::max<off_t>(lseek(STDIN_FILENO, 0, SEEK_CUR), 0);
  input.size -= std::min(input.size, static_cast<uint64_t>(offset));
  return input;
}

struct stat readable_status(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    const int code = errno;
    if (code == ENOENT && lstat(path.c_str(), &status) == 0) {
      throw failure("cannot read {}: it is a link to nothing; mend or remove the link", path);
    }
    throw file_error("read", path, code);
  }
  if (S_ISREG(status.st_mode) && faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) {
    throw file_error("read", path, errno);
  }
  return status;
}

// `trail` is the folders from the argument down to this one.
void add_folder(const std::string& folder, std::vector<FileId>& trail, std::vector<Input>& inputs) {
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  for (const std::string& name : list_folder(folder, folder)) {
    if (is_hidden_name(name)) continue;
    const std::string path = prefix + name;
    const struct stat status = readable_status(path);
    if (S_ISREG(status.st_mode)) {
      inputs.push_back(input_for(path, status));
    } else if (!S_ISDIR(status.st_mode)) {
      throw failure(
          "{} is a pipe, socket or device inside an input folder, and might never end; "
          "move it away, or name the inputs one by one",
          path);
    } else if (std::ranges::count(trail, FileId(status)) > 0) {
      throw failure("cannot read {}: it leads back to a folder that holds it; remove the link",
                    path);
    } else {
      trail.emplace_back(status);
      add_folder(path, trail, inputs);
      trail.pop_back();
    }
  }
}

}  // namespace

bool is_hidden_name(std::string_view name) {
  // A partition's column may begin with an underscore, as in _day=1.
  const bool is_marker = name.starts_with('_') && name.find('=') == name.npos;
  const bool is_excel_lock = name.starts_with("~$") && extension_of(name).starts_with(".xls");
  return name.starts_with('.') || is_marker || is_excel_lock || name.ends_with("._COPYING_");
}

Error shrank(const std::string& name) {
  return failure("{} shrank while it was read; run again when nothing is changing it", name);
}

std::vector<Input> list_inputs(std::span<const std::string> arguments) {
  if (arguments.empty()) return {standard_input()};
  std::vector<Input> inputs;
  bool standard_input_taken = false;
  for (const std::string& argument : arguments) {
    if (argument == "-") {
      // A second "-" would find it at its end.
      if (!std::exchange(standard_input_taken, true)) inputs.push_back(standard_input());
    } else if (const struct stat status = readable_status(argument); S_ISDIR(status.st_mode)) {
      const auto earlier = std::ssize(inputs);
      std::vector<FileId> trail{FileId(status)};
      add_folder(argument, trail, inputs);
      const std::span added(inputs.begin() + earlier, inputs.end());
      std::ranges::sort(added, {}, &Input::name);
      const size_t slash = argument.size() - (argument.ends_with('/') ? 1 : 0);
      for (Input& input : added) input.inner_path = input.name.substr(slash);
    } else {
      inputs.push_back(input_for(argument, status));
    }
  }
  return inputs;
}

}  // namespace mrclean
