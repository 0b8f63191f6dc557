#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/base/text.h"

namespace mrclean {

enum class ExitStatus : uint8_t { done = 0, failure = 1, usage = 2, too_many_rejects = 3 };

// An argument of a message that may hold line breaks. Any other text that is put into a message is
// escaped, so a file's name cannot forge a line.
struct Lines {
  std::string text;
};

template <typename Argument>
auto as_shown(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, Lines>) {
    return argument.text;
  } else if constexpr (std::is_convertible_v<Argument, std::string_view>) {
    return printable(argument);
  } else {
    return argument;
  }
}

template <typename... Arguments>
using MessageFormat = fmt::format_string<decltype(as_shown(std::declval<const Arguments&>()))...>;

template <typename... Arguments>
std::string message(MessageFormat<Arguments...> format, const Arguments&... arguments) {
  return fmt::format(format, as_shown(arguments)...);
}

// A failed job. Bad rows are values (see Reason) and never travel as exceptions.
// The message says what, where and what to do. main makes it safe for a terminal.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }
  Lines lines() const { return {what()}; }

 private:
  ExitStatus status_;
};

// An error at a line, counted from 0. A decoder counts within its chunk. The engine then counts
// within the input, and puts "file:line: " before the cause.
class LineError : public Error {
 public:
  LineError(uint64_t at_line, const Error& error) : Error(error), line(at_line), cause(error) {}
  LineError(std::string_view file, uint64_t at_line, const Error& error)
      : Error(error.status(), message("{}:{}: {}", file, at_line + 1, error.lines())),
        line(at_line),
        cause(error) {}

  uint64_t line;
  Error cause;
};

template <typename... Arguments>
Error failure(MessageFormat<Arguments...> format, const Arguments&... arguments) {
  return {ExitStatus::failure, message(format, arguments...)};
}

template <typename... Arguments>
Error usage_error(MessageFormat<Arguments...> format, const Arguments&... arguments) {
  return {ExitStatus::usage, message(format, arguments...)};
}

template <typename... Arguments>
Error wrong_input(MessageFormat<Arguments...> format, const Arguments&... arguments) {
  return {ExitStatus::too_many_rejects, message(format, arguments...)};
}

}  // namespace mrclean
