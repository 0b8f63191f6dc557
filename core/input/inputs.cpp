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

std::string as_shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("./_-=").find(c) != std::string::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return '\'' + join(split(text, '\''), R"('\'')") + '\'';
}

// Messages and --rejects name an archive's member as a.zip/b.csv, so a user may well try that path.
void refuse_path_into_archive(const std::string& path) {
  for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    const std::string file = path.substr(0, slash);
    const std::string inner = path.substr(slash + 1);
    struct stat status {};
    if (inner.empty() || stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const std::string extension = extension_of(file);
    if (is_workbook(extension)) {
      throw failure("cannot read {}: {} is a workbook. Name that, and choose with --sheet", path,
                    file);
    }
    if (extension == ".zip") {
      throw failure(
          "cannot read {}: {} is a zip archive. Name that to read all its files, or read one "
          "with unzip -p {} {} | mrclean ...",
          path, file, as_shell_word(file), as_shell_word(inner));
    }
  }
}

struct stat readable_status(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    const int code = errno;
    if (code == ENOENT && lstat(path.c_str(), &status) == 0) {
      throw failure("cannot read {}: it is a link to nothing; mend or remove the link", path);
    }
    if (code == ENOTDIR) refuse_path_into_archive(path);
    throw file_error("read", path, code);
  }
  if (S_ISREG(status.st_mode) && faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) {
    throw file_error("read", path, errno);
  }
  return status;
}

// `ancestors` are the folders from the argument down to this one, by which a loop of links is seen.
void add_folder(const std::string& folder, std::vector<FileId>& ancestors,
                std::vector<Input>& inputs) {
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
    } else if (std::ranges::count(ancestors, FileId(status)) > 0) {
      throw failure("cannot read {}: it leads back to a folder that holds it; remove the link",
                    path);
    } else {
      ancestors.emplace_back(status);
      add_folder(path, ancestors, inputs);
      ancestors.pop_back();
    }
  }
}

std::vector<Input> files_in_folder(const std::string& folder, const struct stat& status) {
  std::vector<Input> files;
  std::vector<FileId> ancestors{FileId(status)};
  add_folder(folder, ancestors, files);
  std::ranges::sort(files, {}, &Input::name);
  const size_t slash = folder.size() - (folder.ends_with('/') ? 1 : 0);
  for (Input& file : files) file.inner_path = file.name.substr(slash);
  return files;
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
      if (!standard_input_taken) inputs.push_back(standard_input());
      standard_input_taken = true;
      continue;
    }
    const struct stat status = readable_status(argument);
    if (S_ISDIR(status.st_mode)) {
      std::ranges::move(files_in_folder(argument, status), std::back_inserter(inputs));
    } else {
      inputs.push_back(input_for(argument, status));
    }
  }
  return inputs;
}

}  // namespace mrclean
