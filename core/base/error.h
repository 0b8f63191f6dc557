#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace mrclean {

enum class ExitStatus : uint8_t { done = 0, failure = 1, usage = 2, too_many_rejects = 3 };

// A failed job. Bad rows are values (see Reason) and never travel as exceptions.
// The message says what, where and what to do. main makes it safe for a terminal.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

// An error at a line, counted from 0. A decoder counts within its chunk. The engine then counts
// within the input, and puts "file:line: " before the cause.
class LineError : public Error {
 public:
  LineError(uint64_t at_line, const Error& error) : Error(error), line(at_line), cause(error) {}
  LineError(std::string_view file, uint64_t at_line, const Error& error)
      : Error(error.status(), fmt::format("{}:{}: {}", file, at_line + 1, error.what())),
        line(at_line),
        cause(error) {}

  uint64_t line;
  Error cause;
};

template <typename... Args>
Error failure(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitStatus::failure, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Error usage_error(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitStatus::usage, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Error wrong_input(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitStatus::too_many_rejects, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace mrclean
