#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cmd/reading/input_formats.h"
#include "formats/delimited/encoder.h"
#include "formats/delimited/syntax.h"

namespace mrclean {

// One row of the table of output formats.
struct OutputFormat {
  std::string_view name;
  std::string_view extension;
  std::optional<TableStyle> style;  // none for JSON
};

// How the user asked for the rows to be written.
struct WritingOptions {
  const OutputFormat* to = nullptr;
  std::string compression;  // as --to asks for it
  std::optional<bool> header;
  std::string separator;
  bool has_own_separator = false;  // and not a recipe's, which yields to any format but CSV
  bool has_backslashes = false;

  void add_options(Options& options);

  // Throws a usage error if --to would compress the output, though its name says otherwise or it is
  // a terminal. The output must be one file or stream.
  void check_compression(const std::string& output) const;

  // Chooses the format by --to, else by the output's name, else as the input is read.
  const OutputFormat& format_for(const std::string& output, const InputShape& input,
                                 size_t columns) const;

  // How output in this format is to be read back. There is no syntax for JSON.
  std::optional<Syntax> syntax_of(const OutputFormat& format) const;

  // Makes the encoder for the schema's columns, and marks them as used.
  std::shared_ptr<const Encoder> make_encoder(const OutputFormat& format, const InputShape& input,
                                              Schema& schema) const;

 private:
  std::string_view chosen_separator(const OutputFormat& format) const;
  char backslash_separator(const OutputFormat& format) const;
};

}  // namespace mrclean
