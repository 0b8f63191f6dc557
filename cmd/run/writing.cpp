#include "cmd/run/writing.h"

#include "core/base/text.h"
#include "formats/delimited/encoder.h"
#include "formats/json/encoder.h"

namespace mrclean {

void WritingOptions::add_options(Options& options) {
  static const std::string kinds = "tsv|csv|jsonl|lines|excel-csv";
  options.begin_group("Writing");
  options.add("to " + kinds, "the format (default: by -o's extension, else as read)",
              [this](const Argument& name) {
                kind = static_cast<OutputKind>(parse_choice(name.text, split(kinds, '|')));
              });
  options.add("out-header", "write a header (default: if the input had names)",
              [this](const Argument& /*flag*/) { header = true; });
  options.add("no-out-header", "write none", [this](const Argument& /*flag*/) { header = false; });
}

OutputKind WritingOptions::kind_for(const std::string& output, InputKind input,
                                    size_t columns) const {
  if (kind) return *kind;
  switch (kind_by_extension(output).value_or(input)) {
    case InputKind::csv: return OutputKind::csv;
    case InputKind::jsonl: return OutputKind::jsonl;
    case InputKind::lines: return columns == 1 ? OutputKind::lines : OutputKind::tsv;
    default: return OutputKind::tsv;
  }
}

std::string extension_for(OutputKind kind) {
  constexpr std::array extensions{".tsv", ".csv", ".jsonl", ".txt", ".csv"};
  return extensions[static_cast<size_t>(kind)];
}

std::unique_ptr<Encoder> make_encoder(OutputKind kind, const std::vector<Column>& columns,
                                      bool with_header, Slot other_members) {
  // Only JSON has a way to write a row of no columns.
  if (kind == OutputKind::jsonl || columns.empty())
    return make_json_encoder(columns, other_members);
  const TableStyle style = kind == OutputKind::tsv     ? TableStyle::tsv
                           : kind == OutputKind::csv   ? TableStyle::csv
                           : kind == OutputKind::lines ? TableStyle::lines
                                                       : TableStyle::excel_csv;
  std::vector<Slot> slots;
  std::vector<std::string> header;
  for (const Column& column : columns) {
    slots.push_back(column.slot);
    if (with_header) header.push_back(column.name);
  }
  return make_table_encoder(style, std::move(slots), std::move(header));
}

}  // namespace mrclean
