#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cmd/run/reading.h"
#include "core/data/encoder.h"

namespace mrclean {

enum class OutputKind : uint8_t { tsv, csv, jsonl, lines, excel_csv };

// How the user asked for the rows to be written.
struct WritingOptions {
  std::optional<OutputKind> kind;
  std::optional<bool> header;

  void add_options(Options& options);
  // By --to, else by the output's name, else as the input.
  OutputKind kind_for(const std::string& output, InputKind input, size_t columns) const;
};

std::string extension_for(OutputKind kind);
std::unique_ptr<Encoder> make_encoder(OutputKind kind, const std::vector<Column>& columns,
                                      bool with_header, Slot other_members);

}  // namespace mrclean
