#include "core/input/workbook/sheet.h"

#include <optional>

#include "core/data/decoder.h"
#include "core/input/workbook/sheet_lines.h"
#include "core/input/workbook/xml_reader.h"

// A sheet's cells look like this, from ECMA-376, part 1, section 18.3:
//
//   <sheetData>
//     <row r="7">
//       <c r="A7" t="s"><v>12</v></c>                  shared string number 12
//       <c r="B7" s="3"><v>45366</v></c>               a number, which style 3 may make a date
//       <c r="C7" t="str"><f>A7&amp;"!"</f><v>a!</v></c>   a formula and its result
//       <c r="E7" t="inlineStr"><is><t>b</t></is></c>
//
// A row or a cell without `r` follows the one before it.
namespace mrclean {
namespace {

constexpr size_t most_sheet_columns = 16'384;

enum class CellType : uint8_t { number, shared_string, string, truth, iso_date };

// Errors, such as #N/A, are strings here.
CellType cell_type(std::string_view name) {
  if (name == "s") return CellType::shared_string;
  if (name == "n" || name.empty()) return CellType::number;
  if (name == "b") return CellType::truth;
  return name == "d" ? CellType::iso_date : CellType::string;
}

std::optional<uint64_t> parse_index(std::string_view text) {
  constexpr size_t most_digits = 18;
  if (text.empty() || text.size() > most_digits) return std::nullopt;
  uint64_t index = 0;
  for (const char digit : text) {
    if (!is_digit(digit)) return std::nullopt;
    index = index * 10 + static_cast<uint64_t>(digit - '0');
  }
  return index;
}

// The column, from 0, with which a reference such as "B7" or "B7:F20" begins. If it has no valid
// one, the result is at least most_sheet_columns.
size_t column_of(std::string_view reference) {
  constexpr size_t letters = 26;
  size_t number = 0;
  for (const char letter : reference) {
    if (!is_letter(letter) || number > most_sheet_columns) break;
    number = number * letters + static_cast<size_t>(to_lower(letter) - 'a') + 1;
  }
  return number > 0 ? number - 1 : most_sheet_columns;
}

// XML's white space may stand around any value that is not a string.
std::string_view bare_value(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

// Reads a sheet's XML as far as its text is wanted, and hands each cell to SheetLines.
class SheetStream final : public Stream, private XmlHandler {
 public:
  SheetStream(std::unique_ptr<Stream> xml, SheetContext context)
      : context_(std::move(context)),
        lines_(context_.name, context_.skipped_rows),
        reader_(std::move(xml), context_.name, *this, context_.expat_only ? "" : "row") {}

  size_t read(char* out, size_t size, bool /*wait*/) override {
    while (lines_.ready() < size && !has_ended_) {
      has_ended_ = !reader_.advance();
      if (has_ended_) lines_.end_sheet();
    }
    return lines_.take(out, size);
  }

  uint64_t memory() const override { return context_.strings.footprint(); }

 private:
  struct CellTraits {
    CellType type = CellType::number;
    NumberKind kind = NumberKind::number;
    bool has_formula = false;
    bool has_value = false;
  };

  void start(std::string_view name, XmlAttributes attributes) override {
    if (in_cell_) {
      start_within_cell(name);
    } else if (name == "c" && in_data_) {
      start_cell(attributes);
    } else if (name == "row" && in_data_) {
      start_row(attributes["r"]);
    } else if (name == "sheetData") {
      in_data_ = true;
    } else if (name == "dimension" && row_ == 0) {
      const size_t column = column_of(attributes["ref"]);
      if (column < most_sheet_columns) lines_.claim_first_column(column);
    }
  }

  void text(std::string_view piece) override {
    if (!in_value_ && !string_.is_open()) return;
    value_.append(piece);
    if (value_.size() > record_limit) check_row_size(value_.size(), context_.name);
  }

  void end(std::string_view name) override {
    if (!in_cell_) {
      if (name == "row") end_row();
      if (name == "sheetData") in_data_ = false;
    } else if (name == "v") {
      in_value_ = false;
    } else if (name == "c") {
      end_cell();
    } else {
      string_.end(name);
    }
  }

  void start_row(std::string_view number) {
    const std::optional<uint64_t> given = number.empty() ? row_ + 1 : parse_index(number);
    if (!given || *given == 0) {
      throw damaged_workbook(context_.name, "a row's number is not valid");
    }
    row_ = *given;
    next_column_ = 0;
  }

  void end_row() {
    lines_.end_row();
    // One piece of XML may hold many rows, and each may refer to long strings. So the text that
    // waits to be read needs a bound too, which is that of a few of the longest rows.
    constexpr size_t most_waiting_rows = 4;
    check_row_size(lines_.ready() / most_waiting_rows, context_.name);
  }

  void start_cell(XmlAttributes attributes) {
    cell_ = {};
    column_ = next_column_;
    for (const auto& [name, value] : attributes.all()) {
      if (name == "r") {
        column_ = column_of(value);
      } else if (name == "t") {
        cell_.type = cell_type(value);
      } else if (name == "s") {
        cell_.kind = kind_of_style(parse_index(value).value_or(0));
      }
    }
    if (column_ >= most_sheet_columns || row_ == 0) {
      throw damaged_workbook(context_.name,
                             fmt::format("a cell of row {} has no valid place", row_));
    }
    next_column_ = column_ + 1;
    value_.clear();
    in_cell_ = true;
  }

  NumberKind kind_of_style(uint64_t style) const {
    return style < context_.styles.size() ? context_.styles[style] : NumberKind::number;
  }

  void start_within_cell(std::string_view name) {
    if (name == "v" || name == "is") {
      // A cell may have both, and they then say the same.
      value_.clear();
      cell_.has_value = true;
      in_value_ = name == "v";
      if (!in_value_) cell_.type = CellType::string;
    } else if (name == "f") {
      cell_.has_formula = true;
    } else {
      string_.start(name);
    }
  }

  void end_cell() {
    in_cell_ = false;
    const bool is_string = cell_.type == CellType::string;
    const std::string_view value = is_string ? value_.view() : bare_value(value_.view());
    if (value.empty()) {
      const bool is_empty_string = is_string && cell_.has_value;
      if (cell_.has_formula && !is_empty_string) refuse_formula();
      return;
    }
    switch (cell_.type) {
      case CellType::number:
        append_number(value, cell_.kind, context_.numbers, begin_cell());
        break;
      case CellType::shared_string: append_shared_string(value); break;
      case CellType::string: append_string(value, begin_cell()); break;
      case CellType::truth:
        begin_cell().append(value == "0" || value == "false" ? "false" : "true");
        break;
      case CellType::iso_date: append_iso_date(value, cell_.kind, begin_cell()); break;
    }
    lines_.check_size();
  }

  Bytes& begin_cell() { return lines_.begin_cell(row_, column_); }

  void append_shared_string(std::string_view number) {
    const std::optional<uint64_t> index = parse_index(number);
    if (!index || *index >= context_.strings.size()) {
      throw damaged_workbook(
          context_.name,
          fmt::format("its cell {} refers to a string that it lacks", cell_name(row_, column_)));
    }
    const std::string_view field = context_.strings[*index];
    if (!field.empty()) begin_cell().append_padded(field);
  }

  // To read a formula without a result as empty would lose a value that anyone who opens the
  // workbook can see.
  void refuse_formula() const {
    if (row_ <= context_.skipped_rows) return;
    throw wrong_input(
        "{}: the formula in {} has no stored result, as when a library has written it. Open the "
        "workbook in Excel or LibreOffice, and save it again.",
        context_.name, cell_name(row_, column_));
  }

  SheetContext context_;
  SheetLines lines_;
  XmlReader reader_;
  bool has_ended_ = false;

  bool in_data_ = false;
  bool in_cell_ = false;
  bool in_value_ = false;
  uint64_t row_ = 0;  // from 1; 0 before the first
  size_t column_ = 0;
  size_t next_column_ = 0;
  CellTraits cell_;
  StringText string_;
  Bytes value_;
};

class CellFinder final : public XmlHandler {
 public:
  bool has_found = false;

  void start(std::string_view name, XmlAttributes /*attributes*/) override {
    if (name == "c") in_cell_ = true;
  }
  void text(std::string_view piece) override {
    if (in_cell_ && !bare_value(piece).empty()) has_found = true;
  }
  void end(std::string_view name) override {
    if (name == "c") in_cell_ = false;
  }

 private:
  bool in_cell_ = false;
};

}  // namespace

std::unique_ptr<Stream> read_sheet(std::unique_ptr<Stream> xml, SheetContext context) {
  return std::make_unique<SheetStream>(std::move(xml), std::move(context));
}

bool holds_cells(std::unique_ptr<Stream> xml, const std::string& name) {
  CellFinder finder;
  XmlReader reader(std::move(xml), name, finder, "row");
  while (!finder.has_found && reader.advance()) {
  }
  return finder.has_found;
}

}  // namespace mrclean
