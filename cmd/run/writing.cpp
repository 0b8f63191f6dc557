#include "cmd/run/writing.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "cmd/cli/syntax_options.h"
#include "core/output/extensions.h"
#include "core/system/location.h"
#include "formats/delimited/backslash_encoder.h"
#include "formats/json/encoder.h"

namespace mrclean {
namespace {

constexpr auto formats = std::to_array<OutputFormat>({
    {"tsv", ".tsv", TableStyle::tsv},
    {"csv", ".csv", TableStyle::csv},
    {"jsonl", ".jsonl", std::nullopt},
    {"lines", ".txt", TableStyle::lines},
    {"excel-csv", ".csv", TableStyle::excel_csv},
});

const OutputFormat& format_named(std::string_view name) {
  const auto found = std::ranges::find(formats, name, &OutputFormat::name);
  assert(found != formats.end());
  return *found;
}

}  // namespace

void WritingOptions::add_options(Options& options) {
  std::vector<std::string> names;
  for (const OutputFormat& format : formats) names.emplace_back(format.name);
  options.begin_group("Writing");
  options.add("to " + join(names, "|"), "also csv.gz and so on (default: by -o, else as read)",
              [this, names](const Argument& name) {
                compression = compression_of(name.text);
                const std::string format =
                    name.text.substr(0, name.text.size() - compression.size());
                to = &formats[parse_choice(format, names)];
              });
  options.add("out-delimiter TEXT", "what separates the output's fields",
              [this](const Argument& text) {
                separator = parse_separator(text.text);
                has_own_separator = text.origin.empty();
              });
  options.add("out-backslash", "write tabs, escapes and \\N, for COPY and LOAD DATA",
              has_backslashes);
  options.add("out-header", "write a header (default: if the input had names)",
              [this](const Argument& /*flag*/) { header = true; });
  options.add("no-out-header", "write none", [this](const Argument& /*flag*/) { header = false; });
}

void WritingOptions::check_compression(const std::string& output) const {
  if (compression.empty() || compression == compression_of(output)) return;
  const Location target = locate(output);
  if (target.descriptor && isatty(*target.descriptor) != 0) {
    throw usage_error("compressed output is not for a terminal; redirect it, or give -o FILE");
  }
  const bool says_otherwise =
      !compression_of(output).empty() || format_by_extension(output) != nullptr;
  if (says_otherwise && target.kind != Location::Kind::stream) {
    throw usage_error("--to {}{} compresses, so the name {} would mislead; end it in {}", to->name,
                      compression, in_quotes(output), compression);
  }
}

const OutputFormat& WritingOptions::format_for(const std::string& output, const InputShape& input,
                                               size_t columns) const {
  if (to != nullptr) return *to;
  const InputFormat* named = format_by_extension(output);
  if (has_backslashes && (named == nullptr || named->name != "jsonl")) return format_named("tsv");
  std::string_view name = input.output;
  if (named != nullptr) {
    name = named->name;
  } else if (!separator.empty()) {
    name = separator == "\t" ? "tsv" : "csv";
  }
  if (name == "lines" && columns != 1) name = "tsv";
  return format_named(name);
}

// The separator of --out-delimiter, or nothing if the format's own is to be used.
std::string_view WritingOptions::chosen_separator(const OutputFormat& format) const {
  if (has_own_separator || format.style == TableStyle::csv) return separator;
  return {};
}

std::optional<Syntax> WritingOptions::syntax_of(const OutputFormat& format) const {
  if (!format.style) return std::nullopt;
  Syntax syntax;
  if (format.style == TableStyle::csv || format.style == TableStyle::excel_csv) {
    syntax.separator = ",";
  }
  if (const std::string_view chosen = chosen_separator(format); !chosen.empty()) {
    syntax.separator = chosen;
  }
  if (has_backslashes || format.style == TableStyle::lines) syntax.quoting = Quoting::none;
  if (has_backslashes) syntax.escapes = Escapes::all;
  return syntax;
}

std::shared_ptr<const Encoder> WritingOptions::make_encoder(const OutputFormat& format,
                                                            const InputShape& input,
                                                            Schema& schema) const {
  const bool has_names =
      !input.columns.names.empty() && input.has_names && format.style != TableStyle::lines;
  Slots slots;
  std::vector<std::string> names;
  for (const Column& column : schema.columns()) {
    slots.push_back(column.slot);
    schema.use(column.slot);
    if (header.value_or(has_names)) names.push_back(column.name);
  }
  if (has_backslashes) {
    const char escaped = backslash_separator(format);
    if (!slots.empty()) return make_backslash_encoder(std::move(slots), std::move(names), escaped);
  }
  if (!format.style && has_own_separator)
    throw usage_error("--out-delimiter does not go with JSON output");
  if (!format.style) return make_json_encoder(schema.columns(), schema.unknown_members());
  // Only JSON has a way to write a row of no columns.
  if (slots.empty()) return make_json_encoder({}, no_slot);
  return make_table_encoder(*format.style, std::move(slots), std::move(names),
                            chosen_separator(format));
}

char WritingOptions::backslash_separator(const OutputFormat& format) const {
  if (!format.style || format.style == TableStyle::excel_csv) {
    throw usage_error("--out-backslash does not go with {} output; leave it out, or give --to tsv",
                      format.name);
  }
  if (chosen_separator(format).empty()) return format.style == TableStyle::csv ? ',' : '\t';
  if (can_escape_separator(separator)) return separator.front();
  throw usage_error(
      "--out-backslash cannot escape the separator {}; give --out-delimiter one sign, such as "
      "tab or '|'",
      in_quotes(separator));
}

}  // namespace mrclean
