#include "cmd/reading/json_input.h"

#include <algorithm>
#include <iterator>

#include "cmd/reading/spellings.h"
#include "formats/json/spellings.h"

namespace mrclean {
namespace {

JsonOptions json_options(const ReadingOptions& options) {
  return {.is_lenient = true, .records = options.records, .comment = options.syntax.comment};
}

// The name a.b stands for the key "a.b" or, in an object without that, for b within a. But where
// the job also has all of a, the second would give one value twice. So a dotted key that the first
// rows really have then stands only for itself. Returns those keys.
std::vector<std::string> plain_keys_of(const ReadingOptions& options, const Head& head,
                                       const WantedColumns& wanted) {
  const auto has_dot = [](const std::string& name) { return name.find('.') != name.npos; };
  const std::vector<std::string>& names = wanted.first.columns.names;
  if (std::ranges::none_of(names, has_dot)) return {};

  // Names that were given with --columns need not be keys at all.
  const bool are_names_given = !options.columns.empty();
  const std::vector<std::string> keys =
      are_names_given ? JsonFirstRows(head.text, json_options(options)).columns().names : names;
  const bool writes_all_keys = !are_names_given && (wanted.unknown_members != no_slot ||
                                                    wanted.others == OtherColumns::would_be_lost);
  const auto is_plain = [&](const std::string& key) {
    const auto holds_path = [&](const Column& column) {
      return column.name != key && path_below(column.name, key).has_value();
    };
    return has_dot(key) && (writes_all_keys || std::ranges::any_of(wanted.used, holds_path));
  };
  std::vector<std::string> plain_keys;
  std::ranges::copy_if(keys, std::back_inserter(plain_keys), is_plain);
  return plain_keys;
}

JsonLayout layout_for(const ReadingOptions& options, const Head& head,
                      const WantedColumns& wanted) {
  JsonLayout layout{.columns = wanted.used,
                    .other_members = wanted.unknown_members,
                    .other_keys = wanted.others,
                    .style = options.field_style(),
                    .options = json_options(options),
                    .places = wanted.places,
                    .plain_keys = plain_keys_of(options, head, wanted),
                    .refuses_conflicts = true};

  // The keys that --columns leaves out are not lost, and matter only if they are written.
  const bool are_names_given = !options.columns.empty();
  if (are_names_given && wanted.others == OtherColumns::would_be_lost) {
    layout.other_keys = OtherColumns::pass;
  }
  if (!are_names_given || wanted.unknown_members != no_slot) layout.objections = wanted.objections;

  // Keys that the job does not use, or has replaced, are neither unknown nor lost.
  for (const std::string& name : wanted.first.columns.names) {
    layout.columns.push_back({name, no_slot});
  }
  layout.known_columns = layout.columns.size();
  for (const std::string& name : wanted.replaced) layout.columns.push_back({name, no_slot});
  return layout;
}

}  // namespace

bool json_has_first_rows(const ReadingOptions& options, std::string_view text) {
  return JsonFirstRows(text, json_options(options)).are_complete();
}

InputShape json_shape(const InputFormat& /*format*/, const ReadingOptions& options,
                      const Head& head) {
  const JsonFirstRows rows(head.text, json_options(options));
  InputColumns columns = rows.columns();
  const auto [paths, spellings] = find_json_spellings(rows, options.dialect, {});
  add_traits(paths, spellings, columns);
  columns.are_names_given = !options.columns.empty();
  if (columns.are_names_given) columns.names = options.columns;
  return {.columns = std::move(columns), .has_names = true, .output = "jsonl"};
}

std::unique_ptr<Decoder> open_json(const InputFormat& /*format*/, const ReadingOptions& options,
                                   const Head& head, const WantedColumns& wanted) {
  JsonLayout layout = layout_for(options, head, wanted);
  // To find the spellings takes a parse of the first rows, which would slow a job on many small
  // inputs.
  const bool may_spellings_matter = wanted.reads_numbers || !wanted.first.columns.traits.empty();
  if (!may_spellings_matter) return JsonFormat(std::move(layout)).open(head);

  const JsonSpellings found =
      find_json_spellings(JsonFirstRows(head.text, layout.options), options.dialect,
                          {.is_day_first = are_all_day_first(wanted.first.columns)});
  std::vector<OwnKind> kinds = own_kinds(found, layout);
  std::unique_ptr<Decoder> decoder = JsonFormat(std::move(layout), std::move(kinds)).open(head);
  if (wanted.reads_numbers && !found.spellings.note_on_numbers.empty()) {
    decoder->notes.push_back(found.spellings.note_on_numbers);
  }
  return decoder;
}

}  // namespace mrclean
