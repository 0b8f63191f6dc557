// Most fields need no quotes, and it is quicker to check that afterwards than field by field. So a
// batch is first joined as it is, and the separators, line ends and quotes in the result are
// counted. If there are more than were put there, it is written again by write_row, the plain twin.

#include "formats/delimited/encoder.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "core/base/vector/kernels.h"

namespace mrclean {
namespace {

using Columns = std::span<const Field* const>;

bool is_csv(TableStyle style) { return style == TableStyle::csv || style == TableStyle::excel_csv; }

std::string_view usual_separator(TableStyle style) { return is_csv(style) ? "," : "\t"; }

bool would_be_formula(std::string_view text) {
  constexpr auto signs =
      std::to_array<std::string_view>({"=", "+", "-", "@", "＝", "＋", "－", "＠"});
  const std::string_view bare =
      text.substr(std::min(text.find_first_not_of(" \t\r\n\""), text.size()));
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  if (std::ranges::none_of(signs, [&](std::string_view sign) { return bare.starts_with(sign); }))
    return false;
  Decimal number;
  return parse_decimal(bare, '.', number) == NumberStatus::malformed &&
         parse_decimal(bare, ',', number) == NumberStatus::malformed;
}

// Where the list separator is the semicolon, Excel begins a cell after each.
std::string_view without_formulas(std::string_view text, Bytes& scratch) {
  scratch.clear();
  for (std::string_view rest = text;; scratch.push_back(';')) {
    const std::string_view cell = rest.substr(0, rest.find(';'));
    if (would_be_formula(scratch.empty() ? text : cell)) scratch.push_back('\'');
    scratch.append(cell);
    if (cell.size() == rest.size()) return scratch.view();
    rest.remove_prefix(cell.size() + 1);
  }
}

class TableEncoder final : public Encoder {
 public:
  TableEncoder(TableStyle style, std::vector<Slot> slots, std::vector<std::string> header,
               std::string_view separator)
      : style_(style),
        separator_(separator.empty() ? usual_separator(style) : separator),
        has_plain_inner_quotes_(separator_[0] == '\t' && !is_csv(style)),
        slots_(std::move(slots)),
        header_(std::move(header)),
        has_needed_quotes_(slots_.size()) {}

  std::string header() const override {
    Bytes out(style_ == TableStyle::excel_csv ? utf8_mark : "");
    Arena arena;
    const std::span<Field> names = arena.array<Field>(header_.size());
    const std::span<const Field*> columns = arena.array<const Field*>(header_.size());
    for (size_t i = 0; i < header_.size(); ++i) {
      names[i] = Field(arena.copy(header_[i]));
      columns[i] = &names[i];
    }
    if (!header_.empty()) write_row(columns, 0, out);
    return std::string(out.view());
  }

  void encode(Batch& batch, Bytes& out, size_t* ends) const override {
    std::vector<const Field*> columns;
    columns.reserve(slots_.size());
    for (const Slot slot : slots_) columns.push_back(batch.text(slot));
    const bool is_simple =
        separator_.size() == 1 && separator_ != " " && style_ != TableStyle::excel_csv;
    if (is_simple && (style_ == TableStyle::lines || columns.size() > 1) &&
        try_joining(columns, batch, out, ends))
      return;
    for (const Row row : batch.rows()) {
      write_row(columns, row, out);
      *ends++ = out.size();
    }
  }

 private:
  // Leaves `out` as it was, and returns false, if a column has turned out to need quotes.
  bool try_joining(Columns plain, Batch& batch, Bytes& out, size_t* ends) const {
    std::vector<const Field*> columns(plain.begin(), plain.end());
    const size_t start = out.size();
    const auto count_special = [&](std::string_view text) {
      return count_bytes(text, separator_[0], '\n') + count_bytes(text, '"', '\r');
    };
    size_t expected = 0;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (has_needed_quotes_[i].load(std::memory_order_relaxed))
        expected += count_special(quote_column(columns[i], batch));
    }
    expected += style_ == TableStyle::ragged_tsv ? join<true>(columns, batch.rows(), out, ends)
                                                 : join<false>(columns, batch.rows(), out, ends);
    // One pass settles it unless the text has other control characters.
    const std::string_view text = out.view().substr(start);
    if (style_ == TableStyle::lines ||
        count_bytes(text, separator_[0], '"', kernels().match_with_controls) == expected ||
        count_special(text) == expected)
      return true;
    // In TSV, a quote within a field needs none.
    bool is_right = true;
    for (size_t i = 0; i < columns.size(); ++i) {
      const auto needs = [&](Row row) { return needs_quotes(plain[i][row].text(), false); };
      if (columns[i] != plain[i] || std::ranges::none_of(batch.rows(), needs)) continue;
      has_needed_quotes_[i].store(true, std::memory_order_relaxed);
      is_right = false;
    }
    if (!is_right) out.resize(start);
    return is_right;
  }

  // Points `column` at fields that have their quotes. Returns the text of those that needed any.
  std::string_view quote_column(const Field*& column, Batch& batch) const {
    Field* fields = batch.arena().array<Field>(batch.size()).data();
    std::array<Row, most_rows> rows_to_quote;
    size_t count = 0;
    size_t size = 0;
    for (const Row row : batch.rows()) {
      fields[row] = column[row];
      rows_to_quote[count] = row;
      count += needs_quotes(column[row].text(), false);
      size += 2 * column[row].size + 2;
    }
    char* next = batch.arena().room(size);
    for (const Row row : std::span(rows_to_quote).first(count)) {
      const char* start = next;
      next = write_quoted(next, column[row].text());
      fields[row] = Field({start, next});
    }
    column = fields;
    return batch.arena().keep(next);
  }

  // Writes rows with no thought of quotes, and returns the number of fields.
  template <bool ragged>
  size_t join(Columns columns, std::span<const Row> rows, Bytes& out, size_t* ends) const {
    size_t fields = rows.size() * columns.size();
    size_t size = fields;
    for (const Field* column : columns) {
#pragma GCC unroll 8
      for (const Row row : rows) size += column[row].size;
    }
    char* next = out.room(size);
    const char* base = out.data();
    const char separator = separator_[0];
    for (const Row row : rows) {
#pragma GCC unroll 8
      for (const Field* column : columns) {
        const Field field = column[row];
        if (ragged && field.kind == FieldKind::absent) {
          --fields;
        } else {
          next = store(copy_padded(next, field.text()), separator);
        }
      }
      next[-1] = '\n';
      *ends++ = static_cast<size_t>(next - base);
    }
    out.end_at(next);
    return fields;
  }

  // Only where the field would not read back otherwise. A row of one blank field would be no row.
  bool needs_quotes(std::string_view text, bool alone) const {
    const auto separator = static_cast<unsigned char>(separator_[0]);
    const auto quote = static_cast<unsigned char>(has_plain_inner_quotes_ ? '\t' : '"');
    const bool holds_special = holds_any(text, [&](Lanes bytes) {
      return (bytes == separator) | (bytes == quote) | (bytes == '\n') | (bytes == '\r');
    });
    if (style_ == TableStyle::lines) return false;
    if (holds_special || (has_plain_inner_quotes_ && text.starts_with('"'))) return true;
    if ((alone || separator == ' ') && is_blank(text)) return true;
    // On a line of its own, this ends the data for PostgreSQL's COPY.
    return alone && text == "\\." && !has_plain_inner_quotes_;
  }

  void write_row(Columns columns, Row row, Bytes& out) const {
    Bytes scratch;
    for (const Field* column : columns) {
      if (style_ == TableStyle::ragged_tsv && column[row].kind == FieldKind::absent) continue;
      std::string_view text = column[row].text();
      if (style_ == TableStyle::excel_csv) text = without_formulas(text, scratch);
      const bool quotes = needs_quotes(text, columns.size() == 1);
      char* next = out.room(2 * text.size() + 4);
      out.end_at(quotes ? write_quoted(next, text) : copy_padded(next, text));
      out.append(separator_);
    }
    out.resize(out.size() - separator_.size());
    out.push_back('\n');
  }

  static char* write_quoted(char* out, std::string_view text) {
    *out++ = '"';
    const auto is_quote = [](Lanes bytes) { return bytes == '"'; };
    for (size_t quote = find_first(text, is_quote); quote < text.size();
         quote = find_first(text, is_quote)) {
      out = store(copy_padded(out, text.substr(0, quote + 1)), '"');
      text.remove_prefix(quote + 1);
    }
    return store(copy_padded(out, text), '"');
  }

  TableStyle style_;
  std::string separator_;
  bool has_plain_inner_quotes_;  // as in TSV, where only a quote that begins a field is special
  std::vector<Slot> slots_;
  std::vector<std::string> header_;
  // The columns that are quoted before they are joined. It is a hint, which changes no output,
  // and saves 45% of the time to copy a CSV file with one such column.
  mutable std::vector<std::atomic<bool>> has_needed_quotes_;
};

}  // namespace

std::unique_ptr<Encoder> make_table_encoder(TableStyle style, std::vector<Slot> slots,
                                            std::vector<std::string> header,
                                            std::string_view separator) {
  return std::make_unique<TableEncoder>(style, std::move(slots), std::move(header), separator);
}

}  // namespace mrclean
