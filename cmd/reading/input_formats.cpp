#include "cmd/reading/input_formats.h"

#include <algorithm>
#include <array>

#include "cmd/reading/json_input.h"
#include "cmd/reading/table_input.h"
#include "core/base/extension.h"
#include "core/output/extensions.h"
#include "formats/json/first_rows.h"

namespace mrclean {
namespace {

bool table_has_first_rows(const ReadingOptions& /*options*/, std::string_view text) {
  return size_of_first_rows(text) != text.npos;
}

bool unknown_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return JsonFirstRows::recognises(text) ? json_has_first_rows(options, text)
                                         : table_has_first_rows(options, text);
}

// The formats fixed, lines and regex have one record a line, in columns that the options give.

bool line_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return !options.header.value_or(false) || table_has_first_rows(options, text);
}

InputShape line_shape(const InputFormat& format, const ReadingOptions& options,
                      const Head& /*head*/) {
  return {.columns = {options.columns},
          .has_names = options.header.value_or(false),
          .output = format.name == "lines" ? "lines" : "tsv"};
}

// The header is the first line that is neither blank nor a comment.
Preamble preamble_with_header(std::string_view head, const Decoder& decoder) {
  std::string_view rest = head;
  while (!rest.empty()) {
    const size_t start = head.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (is_blank(line) || decoder.is_comment(line)) continue;
    return {.titles_end = start, .end = head.size() - rest.size()};
  }
  return {};
}

std::unique_ptr<Decoder> open_lines(const InputFormat& /*format*/, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  auto decoder = options.regex
                     ? options.regex->make_decoder(wanted.used, options.field_style())
                     : make_fixed_width_decoder(options.ranges, wanted.used, options.field_style());
  decoder->comment = options.syntax.comment;
  if (options.header.value_or(false)) decoder->preamble = preamble_with_header(head.text, *decoder);
  return decoder;
}

// This stands for a table whose separator only its first rows can tell.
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
  if (!options.from.empty()) {
    const auto* given = std::ranges::find(formats, options.from, &InputFormat::name);
    assert(given != formats.end());
    return *given;
  }
  if (head.is_sheet) return any_table;
  const bool must_be_table = options.is_for_table();
  std::string_view name = head.name;
  if (const std::string last = extension_of(name); is_compression(last)) {
    name.remove_suffix(last.size());
  }
  const InputFormat* named = format_by_extension(name);
  if (named != nullptr && (named->is_table || !must_be_table)) return *named;
  if (must_be_table) return any_table;
  for (const InputFormat& format : formats) {
    if (format.recognises != nullptr && format.recognises(head.text)) return format;
  }
  return any_table;
}

const InputFormat& format_of(const ReadingOptions& options) { return format_of(options, {}); }

const InputFormat* format_by_extension(std::string_view path) {
  const std::string extension = format_extension_of(path);
  if (extension.empty()) return nullptr;
  for (const InputFormat& format : formats) {
    if (format.extensions.find(extension + ' ') != extension.npos) return &format;
  }
  return nullptr;
}

}  // namespace mrclean
