#include "formats/delimited/encoder.h"

#include "core/base/decimal.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

bool would_be_formula(std::string_view text) {
  const std::string_view bare = trim(text);
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  if (bare.empty() || std::string_view("=+-@").find(bare.front()) == std::string_view::npos) {
    return false;
  }
  Decimal number;
  return parse_decimal(bare, '.', number) == NumberStatus::malformed &&
         parse_decimal(bare, ',', number) == NumberStatus::malformed;
}

template <TableStyle style>
class TableEncoder final : public Encoder {
 public:
  TableEncoder(std::vector<Column> columns, bool with_header)
      : columns_(std::move(columns)), with_header_(with_header) {}

  std::string header() const override {
    Bytes out(style == TableStyle::excel_csv ? utf8_mark : "");
    if (!with_header_) return std::string(out.view());
    Arena arena;
    std::vector<Field> names;
    for (const Column& column : columns_) names.emplace_back(arena.copy(column.name));
    std::vector<const Field*> fields;
    for (const Field& name : names) fields.push_back(&name);
    write_row(fields, 0, out);
    return std::string(out.view());
  }

  void encode(const Batch& batch, Bytes& out, size_t* ends) const override {
    std::vector<const Field*> fields;
    fields.reserve(columns_.size());
    for (const Column& column : columns_) fields.push_back(batch.column(column.slot));
    for (const Row row : batch.rows()) {
      write_row(fields, row, out);
      *ends++ = out.size();
    }
  }

 private:
  static constexpr char separator =
      style == TableStyle::csv || style == TableStyle::excel_csv ? ',' : '\t';

  static char* write_field(char* out, std::string_view text) {
    if (style == TableStyle::lines) return copy_padded(out, text);
    if (style == TableStyle::excel_csv && would_be_formula(text)) {
      Bytes guarded("'");
      guarded.append(text);
      return write_delimited<separator>(out, guarded.view());
    }
    return write_delimited<separator>(out, text);
  }

  static void write_row(std::span<const Field* const> columns, Row row, Bytes& out) {
    size_t longest = 0;
    for (const Field* column : columns) longest += longest_delimited(column[row]);
    char* next = out.room(longest);
    // Without quotes, a row of one blank field would read back as no row.
    if (style != TableStyle::lines && columns.size() == 1 && is_blank(columns[0][row].text())) {
      return out.end_at(store(write_quoted(next, columns[0][row].text()), '\n'));
    }
    for (const Field* column : columns)
      next = store(write_field(next, column[row].text()), separator);
    next[-1] = '\n';
    out.end_at(next);
  }

  std::vector<Column> columns_;
  bool with_header_;
};

}  // namespace

char* write_quoted(char* out, std::string_view text) {
  *out++ = '"';
  for (const char c : text) {
    *out++ = c;
    if (c == '"') *out++ = c;
  }
  *out++ = '"';
  return out;
}

std::unique_ptr<Encoder> make_table_encoder(TableStyle style, std::vector<Column> columns,
                                            bool with_header) {
  using enum TableStyle;
  switch (style) {
    case csv: return std::make_unique<TableEncoder<csv>>(std::move(columns), with_header);
    case excel_csv:
      return std::make_unique<TableEncoder<excel_csv>>(std::move(columns), with_header);
    case lines: return std::make_unique<TableEncoder<lines>>(std::move(columns), with_header);
    case tsv: break;
  }
  return std::make_unique<TableEncoder<tsv>>(std::move(columns), with_header);
}

}  // namespace mrclean
