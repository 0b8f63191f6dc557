#pragma once

#include <string>

#include "cmd/cli/options.h"
#include "formats/delimited/sample.h"

// Options on how input is spelled, which several commands share.
namespace mrclean {

void add_syntax_options(Options& options, SyntaxOptions& syntax);
void add_dialect_options(Options& options, Dialect& dialect);

// Takes the characters themselves, or a name such as "tab". Throws a usage error.
std::string parse_separator(const std::string& text);

}  // namespace mrclean
