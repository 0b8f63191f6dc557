#include "cmd/reading/column_union.h"

#include <algorithm>
#include <ranges>

#include "core/data/names.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string::npos;

// An input without a header is read by position, which is safe only if that has one meaning.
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

// In a table that is all text, the first row of a file's second part looks like a header.
void check_strange_header(const InputShape& later, const InputShape& first,
                          const ReadingOptions& options) {
  if (later.columns.is_json || first.columns.is_json || later.is_header_evident || options.header ||
      later.columns.names.size() != first.first_width)
    return;
  throw wrong_input(
      "{}: its first row has no name of the earlier inputs, so it could be a header or data.\n"
      "Give --header if it is a header. If the inputs are parts of one file, join them with cat.",
      later.input);
}

}  // namespace

std::vector<size_t> places_among(std::span<const std::string> own,
                                 std::span<const std::string> known, bool is_json) {
  std::vector<size_t> places(known.size(), npos);
  std::vector<bool> is_placed(own.size());
  for (const bool is_loose : {false, true}) {
    if (is_loose && is_json) break;
    const auto key_of = [&](const std::string& name) { return is_loose ? loose_name(name) : name; };
    std::multimap<std::string, size_t> unplaced;
    for (size_t column = 0; column < own.size(); ++column) {
      if (!is_placed[column]) unplaced.emplace(key_of(own[column]), column);
    }
    for (size_t i = 0; i < known.size() && !unplaced.empty(); ++i) {
      if (places[i] != npos) continue;
      const std::string key = key_of(known[i]);
      const auto match = unplaced.lower_bound(key);
      if (match == unplaced.end() || match->first != key) continue;
      places[i] = match->second;
      is_placed[match->second] = true;
      unplaced.erase(match);
    }
  }
  return places;
}

std::string listed_names(std::span<const std::string> names) {
  constexpr size_t most_shown = 30;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most_shown)))
    shown.push_back(in_quotes(name));
  if (names.size() > most_shown)
    shown.push_back(fmt::format("and {} more", names.size() - most_shown));
  return join(shown, ", ");
}

void ColumnUnion::add(size_t input, InputShape shape) {
  if (shape.columns.names.empty()) return;
  Key key{shape.columns.names, shape.columns.is_json, shape.lacks_header};
  const std::lock_guard lock(mutex_);
  Kind& kind = kinds_.try_emplace(std::move(key), Kind{SIZE_MAX, 0, {}}).first->second;
  kind.last_input = std::max(kind.last_input, input);
  if (input > kind.first_input) return;
  kind.first_input = input;
  kind.shape = std::move(shape);
}

std::vector<const ColumnUnion::Kind*> ColumnUnion::kinds_in_order() const {
  std::vector<const Kind*> kinds;
  for (const auto& [key, kind] : kinds_) kinds.push_back(&kind);
  std::ranges::sort(kinds, {}, &Kind::first_input);
  return kinds;
}

std::vector<size_t> ColumnUnion::telling_inputs() const {
  std::vector<size_t> inputs;
  for (const Kind* kind : kinds_in_order()) inputs.push_back(kind->first_input);
  return inputs;
}

void ColumnUnion::widen(InputShape& first, const ReadingOptions& options) const {
  InputColumns& all = first.columns;
  const std::vector<std::string> first_names = all.names;
  const std::vector<const Kind*> kinds = kinds_in_order();
  const auto other = std::ranges::find_if(kinds, [&](const Kind* kind) {
    const std::vector<std::string>& names = kind->shape.columns.names;
    return !kind->shape.lacks_header &&
           !std::ranges::equal(names, first_names, {}, loose_name, loose_name);
  });

  std::vector<bool> is_partial(all.names.size());
  for (const Kind* kind : kinds) {
    const InputShape& later = kind->shape;
    const bool follows_other = other != kinds.end() && (*other)->first_input < kind->last_input;
    check_positions(later, first, follows_other ? &(*other)->shape : nullptr);
    if (later.lacks_header && later.columns.names.size() == first.first_width) continue;

    const InputColumns& own = later.columns;
    const std::vector<size_t> places = places_among(own.names, all.names, own.is_json);
    std::vector<bool> is_new(own.names.size(), true);
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i] == npos) {
        is_partial[i] = true;
      } else {
        is_new[places[i]] = false;
      }
    }
    if (std::ranges::count(is_new, false) == 0) check_strange_header(later, first, options);
    for (size_t column = 0; column < own.names.size(); ++column) {
      if (!is_new[column]) continue;
      const std::string& name = all.names.emplace_back(own.names[column]);
      is_partial.push_back(true);
      if (own.holding_times.contains(name)) all.holding_times.insert(name);
      if (const auto traits = own.traits.find(name); traits != own.traits.end())
        all.traits.insert(*traits);
      if (const auto keys = own.keys.find(name); keys != own.keys.end()) all.keys.insert(*keys);
    }
    if (all.names.size() > most_columns)
      throw failure("the inputs have more than {} columns, which is the limit", most_columns);
  }
  // A table says itself what it lacks, but the summary has room for only a few such notes.
  constexpr size_t most_kinds_with_notes = 4;
  const auto is_json = [](const Kind* kind) { return kind->shape.columns.is_json; };
  if (!all.is_json && std::ranges::none_of(kinds, is_json) && kinds.size() <= most_kinds_with_notes)
    return;
  for (size_t i = 0; i < is_partial.size(); ++i) {
    if (is_partial[i]) first.partial_names.push_back(all.names[i]);
  }
}

}  // namespace mrclean
