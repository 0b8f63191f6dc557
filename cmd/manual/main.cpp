// Writes the manual page and the completions. The build runs it as:
//   mrclean_manual FOLDER VERSION RECIPE...

#include <deque>
#include <filesystem>
#include <fstream>

#include "cmd/command_line.h"
#include "cmd/manual/manual.h"

namespace {

bool write_file(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  file << text;
  file.close();
  return file.good();
}

}  // namespace

int main(int argc, char** argv) {
  using namespace mrclean;
  if (argc < 3) return 2;
  const std::filesystem::path folder = argv[1];
  Manual manual{argv[2], {}, {}};
  for (int i = 3; i < argc; ++i) manual.recipes.push_back(std::filesystem::path(argv[i]).stem());
  std::deque<CommandLine> lines;
  for (const CommandEntry* entry : commands) {
    const CommandLine& line = lines.emplace_back(*entry);
    manual.chapters.push_back({*entry, line.options().all()});
  }
  const bool written = write_file(folder / "mrclean.1", man_page(manual)) &&
                       write_file(folder / "mrclean", bash_completion(manual)) &&
                       write_file(folder / "_mrclean", zsh_completion(manual));
  return written ? 0 : 1;
}
