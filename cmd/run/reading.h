#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/command.h"
#include "core/data/dialect.h"
#include "formats/delimited/sample.h"

namespace mrclean {

enum class InputKind : uint8_t { tsv, csv, ws, jsonl, fixed, lines, regex };

// How the user asked for their own data to be read.
struct ReadingOptions {
  std::optional<InputKind> kind;
  std::vector<std::string> columns;
  std::optional<bool> header;
  std::string pattern;
  size_t skip = 0;
  bool trim = false;
  SyntaxOptions syntax;
  Dialect dialect;

  void add_options(Options& options);
  // Draws what follows from the options, and throws a usage error where they contradict each other.
  void settle();

  bool has_header() const { return header.value_or(columns.empty()); }
  bool has_remainder() const { return !columns.empty() && columns.back().ends_with("..."); }
};

// What to say of input that is rejected mostly as it is read.
void add_reading_advice(Plan& plan);

// Looks past ".gz" and ".zst".
std::optional<InputKind> kind_by_extension(std::string_view path);

}  // namespace mrclean
