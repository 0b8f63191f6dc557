#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cmd/session/command.h"

namespace mrclean {

// A command with its options and settings. The options point into it, so it cannot be moved.
class CommandLine {
 public:
  explicit CommandLine(const CommandEntry& entry);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  // Takes the words after the command's name. Throws a usage error.
  void parse(std::span<const std::string> words, std::vector<SideCopy> side_copies = {});

  const Options& options() const { return options_; }
  Command& command() { return *command_; }
  const Settings& settings() const { return settings_; }
  bool wants_help() const { return wants_help_; }

 private:
  void take_operands(std::span<const std::string> words);

  std::unique_ptr<Command> command_;
  Settings settings_;
  Options options_;
  bool wants_help_ = false;
};

// If there is no such command, throws a usage error that suggests the nearest.
const CommandEntry& find_command(const std::string& name);

}  // namespace mrclean
