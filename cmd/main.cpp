#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <new>

#include "cmd/command_line.h"
#include "cmd/help.h"
#include "cmd/session/session.h"
#include "cmd/spark/launcher.h"
#include "cmd/spark/worker.h"
#include "core/base/pages.h"
#include "core/system/signals.h"

namespace mrclean {
namespace {

void run_command_line(const std::vector<std::string>& words) {
  const CommandEntry& entry = find_command(words[0]);
  CommandLine line(entry);
  line.parse(std::span(words).subspan(1));
  if (line.settings().quiet) spdlog::set_level(spdlog::level::warn);
  if (line.settings().verbose) spdlog::set_level(spdlog::level::debug);
  if (line.wants_help()) {
    print_text(command_help(entry, line.options()));
  } else if (line.settings().spark_master.empty()) {
    run_session(line.command(), line.settings());
  } else {
    spark::launch(line.command(), line.settings(), words);
  }
}

ExitStatus dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    spdlog::info("{}", overview());
    return ExitStatus::usage;
  }
  if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_text(overview());
  } else if (words[0] == "--version") {
    print_text("mrclean " MRCLEAN_VERSION "\n");
  } else if (words[0] == spark::worker_command) {
    spark::run_worker();
  } else {
    run_command_line(words);
  }
  return ExitStatus::done;
}

ExitStatus report(ExitStatus status, std::string_view message) {
  spdlog::error("mrclean: {}", printable_lines(message));
  return status;
}

ExitStatus run_program(std::vector<std::string> words) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("mrclean"));
  spdlog::set_pattern("%v");
  try {
    keep_allocator_lean();
    handle_signals();
    return dispatch(std::move(words));
  } catch (const Error& error) {
    return report(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return report(ExitStatus::failure, "out of memory; give a lower --memory, or fewer --threads");
  } catch (const std::exception& error) {
    return report(ExitStatus::failure, error.what());
  }
}

}  // namespace
}  // namespace mrclean

int main(int argc, char** argv) {
  return static_cast<int>(mrclean::run_program({argv + 1, argv + argc}));
}
