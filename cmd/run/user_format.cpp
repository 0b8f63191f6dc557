#include "cmd/run/user_format.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "formats/json/decoder.h"

namespace mrclean {
namespace {

bool is_table(InputKind kind) { return kind <= InputKind::ws; }

// The first line that is not blank.
Preamble header_line(std::string_view head) {
  for (std::string_view rest = head; !rest.empty();) {
    const size_t start = head.size() - rest.size();
    if (!is_blank(take_line(rest))) return {start, head.size() - rest.size()};
  }
  return {};
}

}  // namespace

UserFormat::UserFormat(ReadingOptions options, InputSet& inputs) : options_(std::move(options)) {
  options_.settle();
  inputs.settings().skip_lines = options_.skip;
  kind_ = options_.kind.value_or(InputKind::tsv);
  had_header_ = is_table(kind_) ? options_.has_header() : options_.header.value_or(false);
  names_ = options_.columns;
  if (kind_ == InputKind::lines && names_.empty()) names_ = {"line"};
  if (kind_ == InputKind::regex) names_ = regex_.emplace(options_.pattern).names();
  if (kind_ == InputKind::lines) fixed_columns_ = {{names_.front()}};
  if (kind_ == InputKind::fixed) {
    for (std::string& name : names_)
      name = fixed_columns_.emplace_back(parse_fixed_column(name)).name;
  }
  if (kind_ > InputKind::jsonl) return;

  if (options_.has_remainder()) names_.back().resize(names_.back().size() - 3);
  for (size_t i = 0; i < inputs.list().size(); ++i) {
    const Head head = inputs.reader(i).head([&](auto text) { return has_first_rows(text); });
    if (head.text.find_first_not_of(" \t\r\n") != head.text.npos && learn_columns(head)) break;
  }
}

// False for JSON that shows no keys, such as an empty array.
bool UserFormat::learn_columns(const Head& head) {
  kind_ = kind_of(head);
  if (kind_ == InputKind::jsonl) {
    if (names_.empty()) names_ = JsonFormat::first_keys(head.text);
    return !names_.empty() || has_first_rows(head.text);
  }
  const UserTable table(head, hints_for(kind_));
  names_ = names_in(table);
  const std::string& separator = table.syntax.separator;
  const bool like_csv = separator == "," || separator == ";" || separator == "|";
  if (kind_ != InputKind::csv || table.syntax.is_tab())
    kind_ = like_csv ? InputKind::csv : InputKind::tsv;
  return true;
}

// `ws` also stands for a table of which nothing is known.
InputKind UserFormat::kind_of(const Head& head) const {
  if (options_.kind) return *options_.kind;
  const std::optional<InputKind> named = kind_by_extension(head.name);
  if (named && (is_table(*named) || options_.syntax.separator.empty())) return *named;
  return options_.syntax.separator.empty() && JsonFormat::recognises(head.text) ? InputKind::jsonl
                                                                                : InputKind::ws;
}

TableHints UserFormat::hints_for(InputKind kind) const {
  return {
      options_.syntax,          kind == InputKind::csv ? "," : kind == InputKind::tsv ? "\t" : "",
      options_.has_header(),    options_.columns.size(),
      options_.has_remainder(), options_.skip};
}

std::vector<std::string> UserFormat::names_in(const UserTable& table) const {
  if (!options_.columns.empty()) return names_;
  std::vector<std::string> names = table.header;
  for (std::string& name : names) name = options_.trim ? std::string(trim(name)) : name;
  while (names.size() < table.width) names.push_back(fmt::format("c{}", names.size() + 1));
  return names;
}

void UserFormat::use(const Schema& schema, LateColumns late, Slot other_members) {
  used_ = schema.used_inputs();
  late_ = late;
  json_ = {used_, other_members,
           late == LateColumns::refused && other_members == no_slot && options_.columns.empty(),
           options_.trim};
  // Keys that the job has replaced are neither late nor lost.
  const auto pass_over = [&](const std::string& name) {
    if (std::ranges::count(json_.columns, name, &Column::name) == 0)
      json_.columns.push_back({name, no_slot});
  };
  for (const std::string& name : names_) pass_over(name);
  for (const Column& column : schema.columns()) pass_over(column.name);
}

bool UserFormat::has_first_rows(std::string_view text) const {
  if (kind_ > InputKind::jsonl) return !had_header_ || Format::has_first_rows(text);
  const bool may_be_json = !options_.kind || kind_ == InputKind::jsonl;
  return may_be_json ? JsonFormat::holds_first_objects(text) : Format::has_first_rows(text);
}

std::unique_ptr<Decoder> UserFormat::open(const Head& head) const {
  const InputKind kind = kind_of(head);
  if (kind == InputKind::jsonl) return JsonFormat(json_).open(head);
  if (is_table(kind)) return open_table(head, kind);
  auto decoder = regex_ ? regex_->make_decoder(used_, options_.trim)
                        : make_fixed_width_decoder(fixed_columns_, used_, options_.trim);
  if (had_header_) decoder->preamble = header_line(head.text);
  return decoder;
}

std::unique_ptr<Decoder> UserFormat::open_table(const Head& head, InputKind kind) const {
  const UserTable table(head, hints_for(kind));
  TableLayout layout;
  layout.syntax = table.syntax;
  layout.width = std::max<size_t>(table.width, 1);
  if (options_.has_remainder()) layout.extra = TableLayout::Extra::remainder;
  layout.trim = options_.trim;
  layout.header = table.header;
  std::vector<std::string> notes;
  if (table.width > 0)
    notes = align_columns(head.name, names_in(table), names_, used_, late_, layout);
  if (json_.other_members != no_slot) layout.constants.push_back({json_.other_members, ""});
  auto decoder = make_table_decoder(std::move(layout));
  decoder->preamble = table.preamble;
  decoder->notes = std::move(notes);
  return decoder;
}

}  // namespace mrclean
