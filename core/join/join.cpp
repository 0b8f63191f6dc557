#include "core/join/join.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

constexpr std::string_view between_fields = ", ";

void count_unmatched(const Join& join, Batch& batch) {
  const Field* matched = batch.column(join.matched);
  uint64_t count = 0;
  std::optional<Row> first;
  for (const Row row : batch.rows()) {
    if (matched[row].size > 0) continue;
    ++count;
    if (!first || batch.origin(row) < batch.origin(*first)) first = row;
  }
  // The report counts the rows that were given nulls, in all joins together.
  if (join.kind == JoinKind::left || join.kind == JoinKind::full)
    batch.tally().events[events::unmatched].count += count;
  if (!first) return;
  Occurrence& unmatched = batch.tally().events[*join.unmatched];
  unmatched.count += count;
  if (unmatched.first && *unmatched.first <= batch.origin(*first)) return;
  std::vector<std::string> fields;
  for (const Slot key : join.keys) fields.emplace_back(batch.text(key)[*first].text());
  unmatched.set_first(batch.origin(*first), mrclean::join(fields, between_fields), no_slot);
}

// Returns the words in lower case, with no white space, and no zeros at the start of a number.
std::string loose_key(std::string_view words) {
  const std::string lower = loose_name(words);
  std::string loose;
  for (size_t at = 0; at < lower.size(); ++at) {
    const bool begins_field = loose.empty() || loose.back() == between_fields.front();
    const bool is_leading_zero = begins_field && lower[at] == '0' && is_digit(lower[at + 1]);
    if (lower[at] != ' ' && !is_leading_zero) loose += lower[at];
  }
  return loose;
}

// Rules out nearly every key by its last bytes, which spares loose_key() the work.
bool may_end_alike(std::string_view key, std::string_view loose) {
  while (!key.empty() && !loose.empty()) {
    const bool is_plain = is_letter(key.back()) || is_digit(key.back());
    if (!is_plain || loose.back() == between_fields.front()) return true;
    if (to_lower(key.back()) != loose.back()) return false;
    key.remove_suffix(1);
    loose.remove_suffix(1);
  }
  return true;
}

}  // namespace

void Join::refuse_repeated_key(std::string_view key) const {
  throw usage_error(
      "--lookup: {} has the key {} more than once. For a row of each match, write --join for "
      "--lookup.",
      table_name, in_quotes(key_in_words(key, keys.size())));
}

Field match_mark() {
  static constexpr std::array<char, padding> mark = {"true"};
  return Field(mark.data(), FieldKind::literal);
}

std::unique_ptr<Step> make_join_verdict(Join join) {
  return make_step([join = std::move(join)](Batch& batch) {
    if (join.unmatched) count_unmatched(join, batch);
    const Field* matched = batch.column(join.matched);
    const Slot blamed = join.keys.front();
    if (join.kind == JoinKind::inner || join.kind == JoinKind::semi) {
      batch.sift([&](Row row) {
        return Verdict{matched[row].size > 0 ? Reason::none : Reason::unmatched, blamed};
      });
    } else if (join.kind == JoinKind::anti) {
      batch.sift([&](Row row) {
        return Verdict{matched[row].size > 0 ? Reason::matched : Reason::none, blamed};
      });
    }
  });
}

std::string key_in_words(std::string_view key, size_t field_count) {
  std::vector<std::string> fields;
  for (size_t left = field_count; left > 0; --left)
    fields.emplace_back(take_key_field(key, left == 1));
  return join(fields, between_fields);
}

std::optional<std::string> find_near_match(std::string_view words, size_t field_count,
                                           JoinTable& table, ThreadPool& pool) {
  const std::string wanted = loose_key(words);
  if (wanted.find_first_not_of(between_fields) == wanted.npos) return std::nullopt;
  const std::optional<std::string> found = table.search_keys(pool, [&](std::string_view key) {
    return may_end_alike(key, wanted) && loose_key(key_in_words(key, field_count)) == wanted;
  });
  if (!found) return std::nullopt;
  return key_in_words(*found, field_count);
}

}  // namespace mrclean
