#include "cmd/run/explanation.h"

#include "core/base/error.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

std::string quoted_list(const auto& names) {
  std::vector<std::string> spellings;
  for (const std::string& name : names) spellings.push_back(expr::quoted_name(name));
  return join(spellings, ", ");
}

std::string column_line(const std::vector<std::string>& names, std::string_view ending = "") {
  return message("   columns: {}{}\n", names.empty() ? "none" : quoted_list(names), ending);
}

// The line for the columns whose first rows show a day-first order or a decimal comma, if any do.
std::string spelling_line(const InputColumns& columns, FieldKind kind, std::string_view label) {
  std::vector<std::string> names;
  for (const auto& [name, traits] : columns.traits) {
    const bool shows_it = traits.has_slashed_dates || traits.shows_comma;
    if (traits.kind == kind && shows_it) names.push_back(name);
  }
  return names.empty() ? "" : message("   {}: {}\n", label, quoted_list(names));
}

std::string format_in_words(const InputShape& shape) {
  if (shape.columns.is_json) return "JSON";
  if (shape.separator.empty()) return "lines";
  if (shape.separator == "\t") return "a table separated by tabs";
  if (shape.separator == " ") return "a table separated by white space";
  return "a table separated by " + in_quotes(shape.separator);
}

}  // namespace

std::string explain_input(const UserInput& input, InputSet& inputs) {
  if (inputs.list().empty()) return "read nothing\n";
  const InputShape& shape = input.shape();
  const Head head = inputs.reader(0).head([&](auto text) { return input.has_first_rows(text); });
  const std::unique_ptr<Decoder> decoder = input.open(head);

  std::string text = message("read {} as {}", head.name,
                             head.is_sheet ? "a workbook's sheet" : format_in_words(shape));
  if (!shape.columns.is_json) text += shape.has_names ? ", with a header" : ", with no header";
  text += '\n' + column_line(shape.columns.names);
  if (!shape.columns.holding_times.empty()) {
    text += message("   times: {}\n", quoted_list(shape.columns.holding_times));
  }
  text += spelling_line(shape.columns, FieldKind::day_first_text, "day first");
  text += spelling_line(shape.columns, FieldKind::comma_text, "decimal comma");
  for (const std::string& note : decoder->notes) text += message("   note: {}\n", note);
  return text;
}

std::string explain_unbound_step(size_t number, const Operation& operation) {
  return message("{}. {}\n", number, spelled(operation.options));
}

std::string explain_step(size_t number, const Operation& operation,
                         std::span<const Column> columns_left, bool awaits_rows) {
  std::vector<std::string> names;
  for (const Column& column : columns_left) names.push_back(column.name);
  return explain_unbound_step(number, operation) +
         column_line(names, awaits_rows ? ", and those that the rows give" : "");
}

}  // namespace mrclean
