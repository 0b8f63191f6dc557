#include "cmd/spark/bundle.h"

#include <iconv.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cmd/session/side_table.h"
#include "core/input/stream.h"
#include "core/input/zip/library.h"
#include "core/value/time_zone.h"

namespace mrclean::spark {
namespace {

namespace fs = std::filesystem;

// driver/executor.py knows the names mrclean, loader and lib.
void add_library(const dl_phdr_info& library, std::vector<SideCopy>& files) {
  const fs::path path = library.dlpi_name;
  if (!path.has_parent_path()) return;  // the program itself, or the kernel's vDSO
  const bool is_loader = library.dlpi_addr == getauxval(AT_BASE);
  if (is_loader) {
    files.push_back({path, "loader"});
    return;
  }
  files.push_back({path, "lib" / path.filename()});
  // iconv finds its modules by the lists beside them.
  for (const char* list : {"gconv-modules", "gconv-modules.d"}) {
    const SideCopy file{path.parent_path() / list, fs::path("lib") / list};
    if (fs::exists(file.original) && std::ranges::count(files, file.copy, &SideCopy::copy) == 0) {
      files.push_back(file);
    }
  }
}

std::vector<SideCopy> program_files(std::span<const std::string> encodings) {
  // This path holds even if the program has since been replaced.
  std::vector<SideCopy> files{{fmt::format("/proc/{}/exe", getpid()), "mrclean"}};
  // A task may come upon an archive or a workbook that the launcher has not opened.
  ZipLibrary::get();
  // While a converter is open, its modules are among the libraries.
  std::vector<iconv_t> converters;
  for (const std::string& encoding : encodings) {
    if (!means_utf8(encoding)) converters.push_back(iconv_open("UTF-8", encoding.c_str()));
  }
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* list) {
        add_library(*library, *static_cast<std::vector<SideCopy>*>(list));
        return 0;
      },
      &files);
  for (iconv_t converter : converters) iconv_close(converter);
  return files;
}

}  // namespace

void add_program(Bundle& bundle, const Plan& plan, const Settings& settings) {
  std::vector<std::string> encodings{settings.encoding};
  for (const SideTable* table : plan.tables) encodings.push_back(table->settings.encoding);
  bundle.program = program_files(encodings);
}

void add_side_inputs(Bundle& bundle, std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (path == "-" || !std::ranges::all_of(list_inputs({&path, 1}), &Input::regular)) {
      throw usage_error("--spark cannot ship {} to the executors; save it as a file first",
                        path == "-" ? "standard input" : path);
    }
    // The extension may tell the format.
    const fs::path name = fs::is_directory(path) ? "table" : fs::path(path).filename();
    bundle.side_inputs.push_back(
        {path, fmt::format("side/{}/{}", bundle.side_inputs.size(), name.string())});
  }
}

// driver/executor.py knows the name zoneinfo.
void add_time_zones(Bundle& bundle) {
  for (const std::string& name : TimeZone::loaded()) {
    const fs::path file = fs::path(TimeZone::folder()) / name;
    if (fs::exists(file)) bundle.program.push_back({file, "zoneinfo/" + name});
  }
}

}  // namespace mrclean::spark
