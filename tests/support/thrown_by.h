#pragma once

#include <doctest/doctest.h>

#include <string>

#include "core/base/error.h"

namespace mrclean {

// "STATUS: message" of the Error that `action` throws, or "nothing".
template <typename Action>
std::string thrown_by(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return fmt::format("{}: {}", static_cast<int>(error.status()), error.what());
  }
  return "nothing";
}

}  // namespace mrclean

#define CHECK_FAILS(expression, status, words)                                  \
  do {                                                                          \
    const std::string thrown = mrclean::thrown_by([&] { (void)(expression); }); \
    INFO(thrown);                                                               \
    CHECK(thrown.starts_with(#status ": "));                                    \
    CHECK(thrown.find(words) != std::string::npos);                             \
  } while (false)
