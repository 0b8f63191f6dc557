#include "cmd/run/recipe.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>

#include "cmd/data_folder.h"
#include "core/base/error.h"
#include "core/input/source.h"

namespace mrclean {

void apply_recipe_line(std::string_view line, const std::string& origin, const Options& options) {
  const std::string_view name = line.substr(0, line.find_first_of(" \t"));
  const Argument argument{std::string(trim(line.substr(name.size()))), origin};
  blaming(name, argument, [&] {
    if (!is_utf8(line)) throw usage_error("the line is not UTF-8; save the recipe as UTF-8");
    if (name.starts_with('-')) throw usage_error("a recipe's options have no dashes");
    if (name == "recipe" || name == "help") throw usage_error("it cannot stand in a recipe");
    const Option& option = options.find(name);
    if (option.value.empty() != argument.text.empty()) {
      throw usage_error("write it as: {} {}", name,
                        option.value.empty() ? "(with no value)" : option.value);
    }
  });
  options.apply(name, argument);
}

std::string read_small_file(const std::string& path, std::string_view what) {
  constexpr size_t longest = size_t{1} << 20;
  const std::atomic<bool> cancelled = false;
  const auto source = open_source({path}, {}, cancelled);
  std::string text;
  std::array<char, 4096> block{};
  while (const size_t size = source->read(block.data(), block.size())) {
    text.append(block.data(), size);
    if (text.size() > longest) throw usage_error("{} is over 1 MiB; is it a {}?", path, what);
  }
  return text;
}

std::string find_recipe(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const bool is_file = fs::exists(name, ignored) && !fs::is_directory(name, ignored);
  if (is_file || name == "-" || name.find('/') != std::string::npos) return name;
  std::vector<std::string> installed;
  for (const fs::path& path : fs::directory_iterator(data_folder() / "recipes", ignored)) {
    if (path.stem() == name || path.filename() == name) return path;
    installed.push_back(path.stem());
  }
  std::ranges::sort(installed);
  throw failure("there is no recipe file {}. The installed recipes are: {}", in_quotes(name),
                installed.empty() ? "none" : join(installed, ", "));
}

void apply_recipe(const std::string& path, const Options& options) {
  const std::string text = read_small_file(path, "recipe");
  size_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    apply_recipe_line(line, fmt::format("{}:{}", path, number), options);
  }
}

}  // namespace mrclean
