#include "cmd/run/explanation.h"

#include "core/base/error.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

std::string column_line(const std::vector<std::string>& names) {
  std::vector<std::string> spellings;
  for (const std::string& name : names) spellings.push_back(expr::quoted_name(name));
  return message("   columns: {}\n", names.empty() ? "none" : join(spellings, ", "));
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
  std::vector<std::string> times;
  for (const std::string& name : shape.columns.holding_times)
    times.push_back(expr::quoted_name(name));
  if (!times.empty()) text += message("   times: {}\n", join(times, ", "));
  for (const auto& [kind, label] : {std::pair(FieldKind::day_first_text, "day first"),
                                    std::pair(FieldKind::comma_text, "decimal comma")}) {
    std::vector<std::string> names;
    for (const auto& [name, traits] : shape.columns.traits) {
      if (traits.kind == kind && (traits.has_slashed_dates || traits.shows_comma))
        names.push_back(expr::quoted_name(name));
    }
    if (!names.empty()) text += message("   {}: {}\n", label, join(names, ", "));
  }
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
  std::string columns = column_line(names);
  if (awaits_rows) columns.insert(columns.size() - 1, ", and those that the rows give");
  return explain_unbound_step(number, operation) + columns;
}

}  // namespace mrclean
