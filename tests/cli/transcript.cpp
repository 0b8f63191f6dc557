#include "tests/cli/transcript.h"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include "core/base/text.h"

namespace mrclean {
namespace {

struct Exchange {
  std::string command;
  std::string output = {};
  std::vector<std::string> messages = {};
  int status = 0;
};

std::vector<Exchange> parse(std::string_view transcript) {
  constexpr std::string_view arrow = "→";
  std::string text(transcript.substr(1, transcript.rfind('\n') - 1));
  for (size_t at = 0; (at = text.find(arrow, at)) != text.npos;) {
    text.replace(at, arrow.size(), 1, '\t');
  }
  const size_t margin = text.find('$');
  std::vector<Exchange> exchanges;
  for (std::string line : split(text, '\n')) {
    line.erase(0, margin);
    if (line.starts_with("$ ")) {
      exchanges.push_back({line.substr(2)});
    } else if (line.starts_with("> ")) {
      exchanges.back().command += '\n' + line.substr(2);
    } else if (line.starts_with("! ")) {
      exchanges.back().messages.push_back(line.substr(2));
    } else if (line.starts_with("? ")) {
      exchanges.back().status = std::stoi(line.substr(2));
    } else {
      exchanges.back().output += line + '\n';
    }
  }
  return exchanges;
}

}  // namespace

void check_transcript(std::string_view transcript, const TempFolder& folder) {
  const TempFolder scratch;
  setenv("MRCLEAN", MRCLEAN_PROGRAM, 1);
  setenv("SOURCE", MRCLEAN_SOURCE, 1);
  setenv("SCRATCH", scratch.path().c_str(), 1);
  setenv("FOLDER", folder.path().c_str(), 1);
  for (const Exchange& exchange : parse(transcript)) {
    scratch.write("command", R"(. "$SOURCE/tests/cli/prelude.sh"; )" + exchange.command);
    const int result = std::system(R"(cd "$FOLDER" && timeout 60 bash "$SCRATCH/command" )"
                                   R"(</dev/null >"$SCRATCH/output" 2>"$SCRATCH/errors")");
    const std::string errors = scratch.read("errors");
    INFO(fmt::format("$ {}\n{}", exchange.command, printable_lines(errors)));
    CHECK(scratch.read("output") == exchange.output);
    CHECK(WEXITSTATUS(result) == exchange.status);
    // A sanitizer's status could pass for mrclean's own.
    CHECK(errors.find("Sanitizer") == errors.npos);
    for (const std::string& message : exchange.messages) {
      CHECK_MESSAGE(errors.find(message) != errors.npos, "not said: ", message);
    }
  }
}

}  // namespace mrclean
