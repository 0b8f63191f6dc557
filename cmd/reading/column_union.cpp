#include "cmd/reading/column_union.h"

#include <algorithm>
#include <functional>

#include "core/data/names.h"
#include "core/output/extensions.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string::npos;

// An input without a header is read by position, which is safe only if that has one meaning.
// `other` is an earlier input whose header differs from that of the first, if there is one.
void check_positions(const InputShape& later, const InputShape& first, const InputShape* other) {
  if (later.columns.is_json) return;
  if (first.lacks_header && !later.lacks_header) {
    throw wrong_input(
        "{} seems to have a header, and {} has none.\nGive --no-header if neither has one, or "
        "--header if both do. Otherwise give an input that has the header first.",
        later.input, first.input);
  }
  if (!later.lacks_header || first.lacks_header) return;
  if (later.columns.names.size() != first.first_width) {
    throw wrong_input(
        "{} seems to have no header, and its rows have {} fields where {} has {} columns.\n"
        "Give --header if its first row is a header, or else put one above it.",
        later.input, later.columns.names.size(), first.input, first.first_width);
  }
  if (other != nullptr) {
    throw wrong_input(
        "{} seems to have no header, so its columns could be those of {} or of {}.\n"
        "Give --header if its first row is a header, or else put one above it.",
        later.input, first.input, other->input);
  }
}

// Judges a later table that has none of the earlier inputs' names.
void check_unrelated_header(const InputShape& later, const InputShape& first,
                            const ReadingOptions& options) {
  if (later.columns.is_json || first.columns.is_json || options.header) return;
  // In a table that is all text, the first row of a file's second part looks like a header.
  if (!later.is_header_evident && later.columns.names.size() == first.first_width) {
    throw wrong_input(
        "{}: its first row has no name of the earlier inputs, so it could be a header or data.\n"
        "Give --header if it is a header. If the inputs are parts of one file, join them with cat.",
        later.input);
  }
  // So does the first line of a README that lies beside the data.
  const bool are_both_evident = later.is_header_evident && first.is_header_evident;
  if (!are_both_evident && format_extension_of(later.input) != format_extension_of(first.input)) {
    throw wrong_input(
        "{} and {} have no column in common, so one of them may be no table.\n"
        "Name only the inputs that are tables, or give --header if both are.",
        first.input, later.input);
  }
}

// Appends a column to `all`, with whatever its own input has shown of it.
void add_column(const std::string& name, const InputColumns& own, InputColumns& all) {
  all.names.push_back(name);
  if (own.holding_times.contains(name)) all.holding_times.insert(name);
  if (const auto traits = own.traits.find(name); traits != own.traits.end()) {
    all.traits.insert(*traits);
  }
  if (const auto keys = own.keys.find(name); keys != own.keys.end()) all.keys.insert(*keys);
}

// Gives each of `known` that has no place yet the first unused one of `own` whose name has the same
// key, as `key_of` makes it.
template <typename KeyOf>
void pair_columns(std::span<const std::string> own, std::span<const std::string> known,
                  KeyOf key_of, std::vector<size_t>& places) {
  std::vector<bool> is_used(own.size());
  for (const size_t place : places) {
    if (place != npos) is_used[place] = true;
  }
  std::multimap<std::string, size_t> unused;
  for (size_t column = 0; column < own.size(); ++column) {
    if (!is_used[column]) unused.emplace(key_of(own[column]), column);
  }
  for (size_t i = 0; i < known.size() && !unused.empty(); ++i) {
    if (places[i] != npos) continue;
    const std::string& key = key_of(known[i]);
    const auto match = unused.lower_bound(key);
    if (match == unused.end() || match->first != key) continue;
    places[i] = match->second;
    unused.erase(match);
  }
}

}  // namespace

std::vector<size_t> places_among(std::span<const std::string> own,
                                 std::span<const std::string> known, bool is_json) {
  std::vector<size_t> places(known.size(), npos);
  pair_columns(own, known, std::identity(), places);
  if (!is_json) pair_columns(own, known, loose_name, places);
  return places;
}

std::string listed_names(std::span<const std::string> names) {
  constexpr size_t most_shown = 30;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most_shown))) {
    shown.push_back(in_quotes(name));
  }
  if (names.size() > most_shown) {
    shown.push_back(fmt::format("and {} more", names.size() - most_shown));
  }
  return join(shown, ", ");
}

void ColumnUnion::add(size_t input, InputShape shape) {
  if (shape.columns.names.empty()) return;
  VariantKey key{shape.columns.names, shape.columns.is_json, shape.lacks_header};
  const std::lock_guard lock(mutex_);
  Variant& variant = variants_[std::move(key)];
  variant.last_input = std::max(variant.last_input, input);
  if (input > variant.first_input) return;
  variant.first_input = input;
  variant.shape = std::move(shape);
}

std::vector<const ColumnUnion::Variant*> ColumnUnion::variants_in_order() const {
  std::vector<const Variant*> variants;
  for (const auto& [key, variant] : variants_) variants.push_back(&variant);
  std::ranges::sort(variants, {}, &Variant::first_input);
  return variants;
}

std::vector<size_t> ColumnUnion::representative_inputs() const {
  std::vector<size_t> inputs;
  for (const Variant* variant : variants_in_order()) inputs.push_back(variant->first_input);
  return inputs;
}

// Returns null if all headers are that of the first input, but for case and spaces.
const ColumnUnion::Variant* ColumnUnion::first_with_other_header(const InputShape& first) const {
  for (const Variant* variant : variants_in_order()) {
    const InputShape& later = variant->shape;
    const bool has_same_names =
        std::ranges::equal(later.columns.names, first.columns.names, {}, loose_name, loose_name);
    if (!later.lacks_header && !has_same_names) return variant;
  }
  return nullptr;
}

// Each table has a note of its own on the columns that it lacks. But JSON has none, and the summary
// has room for only a few.
bool ColumnUnion::needs_one_note_for_all(const InputShape& first) const {
  constexpr size_t most_variants_with_notes = 4;
  const auto is_json = [](const auto& entry) { return entry.first.is_json; };
  return first.columns.is_json || std::ranges::any_of(variants_, is_json) ||
         variants_.size() > most_variants_with_notes;
}

void ColumnUnion::widen(InputShape& first, const ReadingOptions& options) const {
  const Variant* other = first_with_other_header(first);
  InputColumns& all = first.columns;
  std::vector<bool> is_partial(all.names.size());  // for each column, whether some input lacks it
  for (const Variant* variant : variants_in_order()) {
    const InputShape& later = variant->shape;
    const bool follows_other = other != nullptr && other->first_input < variant->last_input;
    check_positions(later, first, follows_other ? &other->shape : nullptr);
    const InputColumns& own = later.columns;
    const bool goes_by_position = later.lacks_header && own.names.size() == first.first_width;
    if (goes_by_position) continue;

    const std::vector<size_t> places = places_among(own.names, all.names, own.is_json);
    std::vector<bool> is_new(own.names.size(), true);
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i] == npos) {
        is_partial[i] = true;
      } else {
        is_new[places[i]] = false;
      }
    }
    if (std::ranges::count(is_new, false) == 0) check_unrelated_header(later, first, options);
    for (size_t column = 0; column < own.names.size(); ++column) {
      if (is_new[column]) add_column(own.names[column], own, all);
    }
    is_partial.resize(all.names.size(), true);
    if (all.names.size() > most_columns) {
      throw failure("the inputs have more than {} columns, which is the limit", most_columns);
    }
  }
  if (!needs_one_note_for_all(first)) return;
  for (size_t i = 0; i < is_partial.size(); ++i) {
    if (is_partial[i]) first.partial_names.push_back(all.names[i]);
  }
}

}  // namespace mrclean
