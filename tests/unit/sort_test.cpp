#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "core/collect/sort_key.h"
#include "core/sort/sorter.h"
#include "tests/support/dice.h"
#include "tests/support/temp_folder.h"

using namespace mrclean;
using namespace std::string_view_literals;

namespace {

using Texts = std::vector<std::string>;

// Many are equal, or the start of another, or alike for longer than a digest.
Texts random_keys(Dice& dice, size_t count) {
  const std::string alphabet = dice.pick({"\0\1"sv, "ab", "\0\x7F\x80\xFF"sv, "0123456789abcdef"});
  const std::string stem = dice.text(dice.size({0, 6, 7, 8, 14, 15, 100, 250, 700}), alphabet);
  Texts keys(count);
  for (std::string& key : keys) {
    key = dice.percent(90) ? stem : stem.substr(0, dice.below(stem.size() + 1));
    key += dice.text(dice.below(count < 5000 && dice.percent(1) ? 3000 : 12), alphabet);
  }
  return keys;
}

struct KeepOne final : Reducer {
  size_t reduce(std::span<SortEntry> sorted, Arena& /*arena*/) const override {
    size_t kept = 0;
    for_each_key(sorted, [&](std::span<SortEntry> same) { sorted[kept++] = same.front(); });
    return kept;
  }
};

// Each record's value is its key again.
Texts sorted_by(Sorter& sorter, ThreadPool& pool, const Texts& keys) {
  pool.for_each_worker([&](size_t worker) {
    for (size_t i = worker; i < keys.size(); i += pool.size()) {
      const Bytes key(keys[i]);
      sorter.lane(worker).add(key.view(), key.view());
    }
  });
  std::mutex mutex;
  std::map<uint64_t, Texts> shards;
  sorter.merge([&](size_t /*worker*/, const Shard& shard) {
    const std::lock_guard lock(mutex);
    for (const SortEntry& entry : shard.entries)
      shards[shard.index].emplace_back(entry.record.value());
  });
  Texts values;
  for (const auto& [index, shard] : shards) values.insert(values.end(), shard.begin(), shard.end());
  return values;
}

std::string key_of(std::string_view text, KeyOrder order, bool descending = false) {
  const Bytes padded(text);
  const Field field(padded.view());
  Bytes key;
  Number number;
  number.null = parse_decimal(text, '.', number.value) != NumberStatus::ok;
  const Type type(ValueType::field, std::make_shared<Dialect>());
  key.end_at(
      write_key(key.room(longest_key(field)), field, number, {}, {0, order, descending}, type));
  REQUIRE(key.size() <= longest_key(field));
  return std::string(key.view());
}

void check_order(const Texts& texts, KeyOrder order, bool descending = false) {
  for (size_t i = 1; i < texts.size(); ++i) {
    const std::string before = key_of(texts[i - 1], order, descending);
    const std::string after = key_of(texts[i], order, descending);
    CAPTURE(texts[i]);
    CHECK(before < after);
    CHECK(!after.starts_with(before));
  }
}

}  // namespace

TEST_CASE("the radix sort agrees with std::sort") {
  Dice dice(1);
  RadixSort radix;
  for (int round = 0; round < 150; ++round) {
    Texts keys = random_keys(dice, dice.size({0, 1, 2, 24, 25, 300, 300, 6000}));
    Arena arena;
    radix.clear();
    for (const std::string& key : keys) {
      char* start = arena.room(SortRecord::header_size + key.size());
      radix.add(SortRecord(arena.keep(SortRecord::write(start, Bytes(key).view(), {})).data()));
    }
    Texts sorted;
    for (const SortEntry& entry : radix.sort()) sorted.emplace_back(entry.record.key());
    std::ranges::sort(keys);
    REQUIRE(sorted == keys);
  }
}

TEST_CASE("a sorter agrees with std::set in memory, on disk and in several passes") {
  const TempFolder folder;
  const KeepOne keep_one;
  Dice dice(2);
  std::map<size_t, size_t> rounds_by_passes;  // 0 stands for no spill
  for (int round = 0; round < 60; ++round) {
    Texts keys = random_keys(dice, dice.size({0, 1, 300, 3000, 3000}));
    const std::set<std::string> distinct(keys.begin(), keys.end());
    const bool reduces = dice.percent(50);
    std::set<std::string> seen;
    if (!reduces) std::erase_if(keys, [&](const auto& key) { return !seen.insert(key).second; });
    ThreadPool pool(dice.between(1, 4));
    const std::atomic<uint64_t> input_size = dice.size({1, SIZE_MAX / 2});  // 1 has it compress
    Sorter sorter(pool, dice.size({4 << 10, 256 << 10, 256 << 20}), folder.path(),
                  reduces ? &keep_one : nullptr, {&input_size});
    REQUIRE(sorted_by(sorter, pool, keys) == Texts(distinct.begin(), distinct.end()));
    CHECK(sorter.removed() == keys.size() - distinct.size());
    ++rounds_by_passes[sorter.bytes_spilled() == 0 ? 0
                                                   : std::min<size_t>(sorter.merge_passes(), 2)];
  }
  CHECK(rounds_by_passes.size() == 3);
  CHECK(folder.names().empty());
}

TEST_CASE("more threads do not cost a merge another pass") {
  const TempFolder folder;
  Texts keys;
  for (int i = 0; i < 60'000; ++i) keys.push_back(std::to_string(i * 7919 % 60'000 + 100'000));
  for (const size_t threads : {2, 16}) {
    ThreadPool pool(threads);
    Sorter sorter(pool, 2 << 20, folder.path(), nullptr);
    CHECK(std::ranges::is_sorted(sorted_by(sorter, pool, keys)));
    CHECK(sorter.bytes_spilled() > 0);
    CHECK(sorter.merge_passes() == 1);
  }
}

TEST_CASE("text keys order as bytes do, and can be read back") {
  Dice dice(3);
  std::set<std::string> texts;
  while (texts.size() < 500)
    texts.insert(dice.text(dice.size({0, 1, 2, 3, 17, 40}), "\0\1\2a\xFF"sv));
  check_order({texts.begin(), texts.end()}, KeyOrder::text);
  check_order({texts.rbegin(), texts.rend()}, KeyOrder::text, true);
  for (const std::string& text : texts) {
    Arena arena;
    CHECK(read_text_key(leading_text_key(key_of(text, KeyOrder::text) + "more"), arena) == text);
  }
}

TEST_CASE("natural keys put numbers before text before nulls") {
  check_order({"-1e30", "-2", "0", "0.5", "9", "010", "1e30", "-", "10a", "9a", "é", ""},
              KeyOrder::natural);
  check_order({"1e30", "9", "-2", "é", "ab", "a", "NA"}, KeyOrder::natural, true);
  CHECK(key_of("1e1", KeyOrder::natural) == key_of("010.0", KeyOrder::natural));
  CHECK(key_of("null", KeyOrder::natural) == key_of("", KeyOrder::natural));
}

TEST_CASE("identifier keys put digits by value, however many, before codes") {
  check_order(
      {"0", "9", "010", "255", "256", "65536", "9999999999999999999", "10000000000000000000",
       "18446744073709551616", std::string(300, '1'), "-1", "10a", "W2", "a"},
      KeyOrder::identifier);
  CHECK(key_of(std::string(40, '0') + '7', KeyOrder::identifier) ==
        key_of("7", KeyOrder::identifier));
}
