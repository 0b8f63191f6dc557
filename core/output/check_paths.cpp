#include <unistd.h>

#include "core/base/error.h"
#include "core/output/output.h"
#include "core/system/location.h"

namespace mrclean {
namespace {

// The file that no other path of the run may lead to. There is none for a terminal, a socket or
// /dev/null, which may serve several purposes at once.
std::optional<FileId> exclusive_id(const std::string& path, std::optional<int> descriptor) {
  struct stat status {};
  const int result = descriptor ? fstat(*descriptor, &status) : stat(path.c_str(), &status);
  if (result != 0 || S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) return std::nullopt;
  return FileId(status);
}

struct Target {
  Target(std::string_view option, const std::string& path)
      : place(locate(path)),
        label(path.empty() ? place.name : fmt::format("{} {}", option, path)),
        real(real_path(place.path)),
        id(exclusive_id(place.path, place.descriptor)) {}

  Location place;
  std::string label;
  std::string real;
  std::optional<FileId> id;
};

// Both are real paths.
bool lies_inside(const std::string& path, const std::string& folder) {
  return path.starts_with(folder == "/" ? folder : folder + '/');
}

bool are_same_file(const Target& a, const Target& b) {
  // Two descriptors may well lead to one place, as after 2>&1.
  if (a.place.descriptor && b.place.descriptor) return a.place.descriptor == b.place.descriptor;
  if (a.place.kind == Location::Kind::absent) return a.real == b.real;
  return a.id && a.id == b.id;
}

void check_pair(const Target& a, const Target& b) {
  if (are_same_file(a, b)) {
    throw usage_error("{} and {} are the same file; give each a path of its own", a.label, b.label);
  }
  if (lies_inside(a.real, b.real)) {
    throw usage_error("{} lies inside {}; choose a path outside it", a.label, b.label);
  }
}

void check_input(const std::string& input, std::span<const Target> targets) {
  const bool standard = input == "-";
  const std::string path = standard ? "/dev/stdin" : input;
  const std::string label = standard ? "standard input" : "the input " + input;
  const auto id = exclusive_id(path, standard ? std::optional(STDIN_FILENO) : std::nullopt);
  for (const Target& target : targets) {
    if (id && id == target.id) {
      throw usage_error("{} is also {}; write to another path", target.label, label);
    }
    if (target.place.kind == Location::Kind::folder && lies_inside(real_path(path), target.real)) {
      throw usage_error("{} holds {}; write to another folder", target.label, label);
    }
  }
}

void check_input_folder(const std::string& folder, std::span<const Target> targets) {
  check_input(folder, targets);
  const std::string real = real_path(folder);
  for (const Target& target : targets) {
    if (!target.place.descriptor && lies_inside(target.real, real)) {
      throw usage_error("{} lies inside the input folder {}; choose a path outside it",
                        target.label, folder);
    }
  }
}

}  // namespace

void check_paths(std::span<const std::string> input_arguments, std::span<const Input> inputs,
                 const std::vector<NamedTarget>& named_targets) {
  std::vector<Target> targets;
  for (const auto& [option, path] : named_targets) targets.emplace_back(option, path);

  for (const Target& a : targets) {
    for (const Target& b : targets) {
      if (&a != &b) check_pair(a, b);
    }
  }
  for (const std::string& argument : input_arguments) {
    const std::optional<struct stat> status = argument == "-" ? std::nullopt : status_of(argument);
    if (status && S_ISDIR(status->st_mode)) check_input_folder(argument, targets);
  }
  for (const Input& input : inputs) check_input(input.name, targets);
}

}  // namespace mrclean
