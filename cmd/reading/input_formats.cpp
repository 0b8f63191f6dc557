#include "cmd/reading/input_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cmd/reading/spellings.h"
#include "cmd/reading/table_input.h"
#include "core/output/extensions.h"
#include "formats/json/spellings.h"

namespace mrclean {
namespace {

// JSON

JsonOptions json_options(const ReadingOptions& options) {
  return {true, options.records, options.syntax.comment};
}

bool json_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return JsonFirstRows(text, json_options(options)).are_complete();
}

InputShape json_shape(const InputFormat& /*format*/, const ReadingOptions& options,
                      const Head& head) {
  const JsonFirstRows rows(head.text, json_options(options));
  InputColumns columns = rows.columns();
  const auto [paths, spellings] = find_json_spellings(rows, options.dialect, {});
  add_traits(paths, spellings, columns);
  if (!options.columns.empty()) columns.names = options.columns;
  return {std::move(columns), true, "jsonl"};
}

std::unique_ptr<Decoder> open_json(const InputFormat& /*format*/, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted) {
  JsonLayout layout{wanted.used,
                    wanted.unknown_members,
                    wanted.others == OtherColumns::would_be_lost && !options.columns.empty()
                        ? OtherColumns::pass
                        : wanted.others,
                    options.field_style(),
                    json_options(options),
                    wanted.places};
  // The keys that --columns leaves out matter only if they are written.
  if (options.columns.empty() || wanted.unknown_members != no_slot)
    layout.objections = wanted.objections;
  layout.known_columns = wanted.used.size() + wanted.first.columns.names.size();
  // Where whole objects are written, `a.b` would otherwise repeat a value that `a` still holds.
  const bool writes_all =
      wanted.unknown_members != no_slot || wanted.others == OtherColumns::would_be_lost;
  if (writes_all && options.columns.empty()) {
    std::ranges::copy_if(wanted.first.columns.names, std::back_inserter(layout.plain_keys),
                         [](const std::string& name) { return name.find('.') != name.npos; });
  }
  // Keys that the job does not use, or has replaced, are neither unknown nor lost.
  for (const auto* names : {&wanted.first.columns.names, &wanted.replaced}) {
    for (const std::string& name : *names) layout.columns.push_back({name, no_slot});
  }
  // Parsing the first rows again would slow a job on many small inputs.
  const bool may_matter = wanted.reads_numbers || !wanted.first.columns.traits.empty();
  if (!may_matter) return JsonFormat(std::move(layout)).open(head);

  const JsonSpellings found =
      find_json_spellings(JsonFirstRows(head.text, layout.options), options.dialect,
                          {.is_day_first = are_all_day_first(wanted.first.columns)});
  std::vector<OwnKind> kinds = own_kinds(found, layout);
  std::unique_ptr<Decoder> decoder = JsonFormat(std::move(layout), std::move(kinds)).open(head);
  if (wanted.reads_numbers && !found.spellings.note_on_numbers.empty())
    decoder->notes.push_back(found.spellings.note_on_numbers);
  return decoder;
}

bool table_has_first_rows(const ReadingOptions& /*options*/, std::string_view text) {
  return size_of_first_rows(text) != text.npos;
}

bool unknown_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return JsonFirstRows::recognises(text) ? json_has_first_rows(options, text)
                                         : table_has_first_rows(options, text);
}

// One record a line, in columns that the options give

bool line_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return !options.header.value_or(false) || table_has_first_rows(options, text);
}

InputShape line_shape(const InputFormat& format, const ReadingOptions& options,
                      const Head& /*head*/) {
  return {
      {options.columns}, options.header.value_or(false), format.name == "lines" ? "lines" : "tsv"};
}

std::unique_ptr<Decoder> open_lines(const InputFormat& /*format*/, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  auto decoder = options.regex
                     ? options.regex->make_decoder(wanted.used, options.field_style())
                     : make_fixed_width_decoder(options.ranges, wanted.used, options.field_style());
  decoder->comment = options.syntax.comment;
  // A header is the first line that is neither blank nor a comment.
  for (std::string_view rest = head.text; options.header.value_or(false) && !rest.empty();) {
    const size_t start = head.text.size() - rest.size();
    if (const std::string_view line = take_line(rest); is_blank(line) || decoder->is_comment(line))
      continue;
    decoder->preamble = {start, head.text.size() - rest.size()};
    break;
  }
  return decoder;
}

constexpr InputFormat any_table{"",          "",        "", true, nullptr, unknown_has_first_rows,
                                table_shape, open_table};

constexpr auto formats = std::to_array<InputFormat>({
    {"tsv", ".tsv .tab ", "\t", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"csv", ".csv ", ",", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"ws", "", " ", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"jsonl", ".jsonl .ndjson .json ", "", false, JsonFirstRows::recognises, json_has_first_rows,
     json_shape, open_json},
    {"fixed", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
    {"lines", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
    {"regex", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
});

}  // namespace

std::span<const InputFormat> input_formats() { return formats; }

const InputFormat& format_of(const ReadingOptions& options, const Head& head) {
  if (!options.from.empty()) return *std::ranges::find(formats, options.from, &InputFormat::name);
  if (head.is_sheet) return any_table;
  const bool is_table = options.is_for_table();
  std::string_view name = head.name;
  if (const std::string last = extension_of(name); is_compression(last)) {
    name.remove_suffix(last.size());
  }
  const InputFormat* named = format_by_extension(name);
  if (named != nullptr && (named->is_table || !is_table)) return *named;
  for (const InputFormat& format : formats) {
    if (!is_table && format.recognises != nullptr && format.recognises(head.text)) return format;
  }
  return any_table;
}

const InputFormat& format_of(const ReadingOptions& options) { return format_of(options, {}); }

const InputFormat* format_by_extension(std::string_view path) {
  const std::string extension = format_extension_of(path);
  for (const InputFormat& format : formats) {
    if (!extension.empty() && format.extensions.find(extension + ' ') != extension.npos)
      return &format;
  }
  return nullptr;
}

}  // namespace mrclean
