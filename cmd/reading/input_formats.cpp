#include "cmd/reading/input_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cmd/reading/alignment.h"
#include "formats/delimited/user_table.h"
#include "formats/json/decoder.h"

namespace mrclean {
namespace {

// Tables

bool table_has_first_rows(const ReadingOptions& /*options*/, std::string_view text) {
  return size_of_first_rows(text) != text.npos;
}

UserTable table_in(const InputFormat& format, const ReadingOptions& options, const Head& head) {
  return {head,
          {options.syntax, std::string(format.separator), options.has_header(),
           options.columns.size(), options.has_remainder, options.skip}};
}

std::vector<std::string> names_in(const UserTable& table, const ReadingOptions& options) {
  if (!options.columns.empty()) return options.columns;
  std::vector<std::string> names = table.header;
  for (std::string& name : names) name = options.trim ? std::string(trim(name)) : name;
  while (names.size() < table.width) names.push_back(fmt::format("c{}", names.size() + 1));
  return names;
}

InputShape table_shape(const InputFormat& format, const ReadingOptions& options, const Head& head) {
  const UserTable table = table_in(format, options, head);
  const std::string& separator = table.syntax.separator;
  const bool like_csv = separator == "," || separator == ";" || separator == "|" ||
                        (format.separator == "," && separator != "\t");
  return {names_in(table, options), options.has_header(), false, like_csv ? "csv" : "tsv"};
}

std::unique_ptr<Decoder> open_table(const InputFormat& format, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  const UserTable table = table_in(format, options, head);
  TableLayout layout;
  layout.syntax = table.syntax;
  layout.width = std::max<size_t>(table.width, 1);
  if (options.has_remainder) layout.extra = TableLayout::Extra::remainder;
  layout.style = options.field_style();
  layout.header = table.header;
  std::vector<std::string> notes;
  if (table.width > 0) notes = align_columns(head.name, names_in(table, options), wanted, layout);
  if (wanted.unknown_members != no_slot) layout.constants.push_back({wanted.unknown_members, ""});
  auto decoder = make_table_decoder(std::move(layout));
  decoder->preamble = table.preamble;
  decoder->notes = std::move(notes);
  return decoder;
}

// JSON

bool json_has_first_rows(const ReadingOptions& /*options*/, std::string_view text) {
  return JsonFormat::holds_first_objects(text);
}

InputShape json_shape(const InputFormat& /*format*/, const ReadingOptions& options,
                      const Head& head) {
  return {options.columns.empty() ? JsonFormat::first_keys(head.text) : options.columns, true, true,
          "jsonl"};
}

std::unique_ptr<Decoder> open_json(const InputFormat& /*format*/, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted) {
  JsonLayout layout{wanted.used, wanted.unknown_members,
                    wanted.loses_unknown && options.columns.empty(), options.field_style()};
  // Keys that the job does not use, or has replaced, are neither unknown nor lost.
  for (const auto* names : {&wanted.names, &wanted.replaced}) {
    for (const std::string& name : *names) layout.columns.push_back({name, no_slot});
  }
  return JsonFormat(std::move(layout)).open(head);
}

// One record a line, in columns that the options give

bool line_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return !options.header.value_or(false) || table_has_first_rows(options, text);
}

InputShape line_shape(const InputFormat& format, const ReadingOptions& options,
                      const Head& /*head*/) {
  return {options.columns, options.header.value_or(false), false,
          format.name == "lines" ? "lines" : "tsv"};
}

std::unique_ptr<Decoder> open_lines(const InputFormat& /*format*/, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  auto decoder = options.regex
                     ? options.regex->make_decoder(wanted.used, options.field_style())
                     : make_fixed_width_decoder(options.ranges, wanted.used, options.field_style());
  // A header is the first line that is not blank.
  for (std::string_view rest = head.text; options.header.value_or(false) && !rest.empty();) {
    const size_t start = head.text.size() - rest.size();
    if (is_blank(take_line(rest))) continue;
    decoder->preamble = {start, head.text.size() - rest.size()};
    break;
  }
  return decoder;
}

constexpr InputFormat any_table{"",          "",        "", true, nullptr, json_has_first_rows,
                                table_shape, open_table};

constexpr auto formats = std::to_array<InputFormat>({
    {"tsv", ".tsv .tab ", "\t", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"csv", ".csv ", ",", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"ws", "", " ", true, nullptr, table_has_first_rows, table_shape, open_table},
    {"jsonl", ".jsonl .ndjson .json ", "", false, JsonFormat::recognises, json_has_first_rows,
     json_shape, open_json},
    {"fixed", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
    {"lines", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
    {"regex", "", "", false, nullptr, line_has_first_rows, line_shape, open_lines},
});

}  // namespace

std::span<const InputFormat> input_formats() { return formats; }

const InputFormat& format_of(const ReadingOptions& options, const Head& head) {
  if (!options.from.empty()) return *std::ranges::find(formats, options.from, &InputFormat::name);
  const bool is_table = !options.syntax.separator.empty();
  if (const InputFormat* named = format_by_extension(head.name);
      named && (named->is_table || !is_table))
    return *named;
  for (const InputFormat& format : formats) {
    if (!is_table && format.recognises != nullptr && format.recognises(head.text)) return format;
  }
  return any_table;
}

const InputFormat* format_by_extension(std::string_view path) {
  std::string lower(path);
  std::ranges::transform(lower, lower.begin(), to_lower);
  std::filesystem::path name(lower);
  if (name.extension() == ".gz" || name.extension() == ".zst") name = name.stem();
  for (const InputFormat& format : formats) {
    if (name.has_extension() &&
        format.extensions.find(name.extension().string() + ' ') != lower.npos)
      return &format;
  }
  return nullptr;
}

}  // namespace mrclean
