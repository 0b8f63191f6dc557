#include "tests/model/random_gatherings.h"

#include <algorithm>
#include <set>

namespace naive {

Texts some_columns(mrclean::Trial& trial, Texts columns) {
  const size_t count = trial.dice.between(1, 2);
  while (columns.size() > count) columns.erase(columns.begin() + trial.dice.below(columns.size()));
  if (trial.dice.percent(50)) std::ranges::reverse(columns);
  return columns;
}

void Gatherings::add_one() {
  const size_t choice = trial_.dice.below(10);
  if (choice >= 8) {
    begin("join");
    join_random_table(trial_, table_, some_columns(trial_, table_.columns));
    last_end_ = trial_.words.size();
    return;
  }
  if (choice == 0) {
    dedupe();
  } else if (choice == 1 && !table_.numeric.empty()) {
    group();
  } else if (choice == 7 && table_.columns.size() > 1 && table_.rows.size() < 300) {
    pivot();
  } else if (choice == 2) {
    window();
  } else if (choice == 3) {
    top();
  } else {
    sort();
  }
  last_end_ = trial_.words.size();
  trial_.account.gather();
}

// --then is needed between neighbours that would be read as one, and is harmless elsewhere.
void Gatherings::begin(const std::string& kind) {
  const std::string before = trial_.words.size() == last_end_ ? last_kind_ : "";
  if (before == kind || (before == "top" && kind == "sort") || trial_.dice.percent(10))
    trial_.add_words({"--then"});
  last_kind_ = kind;
}

void Gatherings::add_either_way(const Texts& lead, const Texts& companion) {
  const bool leads = trial_.dice.percent(70);
  trial_.add_words(leads ? lead : companion);
  trial_.add_words(leads ? companion : lead);
}

void Gatherings::dedupe() {
  begin("dedupe");
  const bool whole = trial_.dice.percent(40);
  const Texts keys = whole ? table_.columns : some_columns(trial_, table_.columns);
  const bool keeps_last = trial_.dice.percent(30);
  add_either_way({"--dedupe", whole ? "*" : join(keys, ",")},
                 keeps_last ? Texts{"--keep", "last"} : Texts{});
  if (keeps_last) std::ranges::reverse(table_.rows);
  std::set<Texts> seen;
  trial_.account.merge(std::erase_if(table_.rows, [&](Row& row) {
    const bool has_key =
        std::ranges::any_of(keys, [&](auto& key) { return !table_.is_null(row[key]); });
    Texts identity = texts_of(row, has_key ? keys : table_.columns);
    if (!has_key && !whole) identity.emplace_back("no key");
    const bool is_new = seen.insert(identity).second;
    return !is_new;
  }));
  if (keeps_last) std::ranges::reverse(table_.rows);
}

void Gatherings::sort() {
  begin("sort");
  Texts items;
  // A stable sort by each key, from the last to the first.
  for (const std::string& column : some_columns(trial_, table_.columns)) {
    const std::string order = trial_.dice.pick({"", "", ":desc", ":text", ":text:desc"});
    items.insert(items.begin(), column + order);
    std::vector<std::pair<Rank, Row>> ranked;
    for (Row& row : table_.rows) {
      const Value value = row[column];
      ranked.emplace_back(
          order.starts_with(":text") ? Rank{0, {0, value.text}} : table_.rank_of(value),
          std::move(row));
    }
    const auto comes_first = [descending = order.ends_with(":desc")](const Rank& a, const Rank& b) {
      return descending && a.first == b.first ? b < a : a < b;
    };
    std::ranges::stable_sort(ranked, comes_first, &std::pair<Rank, Row>::first);
    table_.rows.clear();
    for (auto& [rank, row] : ranked) table_.rows.push_back(std::move(row));
  }
  trial_.add_words({"--sort", join(items, ",")});
}

void Gatherings::top() {
  begin("top");
  const size_t limit = trial_.dice.size({1, 3, 40, 700});
  const Texts keys = trial_.dice.percent(40) ? Texts{} : some_columns(trial_, table_.columns);
  add_either_way({"--top", std::to_string(limit)},
                 keys.empty() ? Texts{} : Texts{"--per", join(keys, ",")});
  std::map<Texts, size_t> counts;
  std::erase_if(table_.rows, [&](Row& row) {
    size_t& count = counts[texts_of(row, keys)];
    ++count;
    const bool is_cut = count > limit;
    if (is_cut) trial_.account.cut_by_top();
    return is_cut;
  });
}

}  // namespace naive
