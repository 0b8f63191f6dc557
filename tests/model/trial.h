#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "tests/model/account.h"
#include "tests/model/product.h"
#include "tests/support/dice.h"
#include "tests/support/temp_folder.h"

namespace mrclean {

// One random job: its inputs and options, and what the naive model expects of it.
class Trial {
 public:
  Trial(uint64_t seed, size_t row_limit);

  // Whether to spoil the next value. The first rows of an input stay clean, to settle its layout.
  bool is_odd() { return row_ >= clean_rows && dice.below(1000) < dirt_; }
  // A value that sorts awkwardly, from a range that is wide in some trials and narrow in others.
  std::string key();
  // A value that is awkward to read or to write.
  std::string odd_text();

  // Lines from `make_line`, some of them damaged, after `top`, which stays whole and may come
  // again. `separator` is 0 for text that has none.
  std::string dirty_text(const naive::Texts& top, char separator,
                         const std::function<std::string()>& make_line);
  // Quotes the fields that need it, and some others.
  std::string table_line(const naive::Texts& fields, char separator);
  // Varies the members, their order and the spaces between them.
  // Only `weather` takes the last value of a key that is given twice.
  std::string json_line(const naive::Texts& keys, const naive::Object& object,
                        bool may_repeat_keys = false);
  // Saves an input, perhaps compressed, adds it to the words, and returns its path.
  std::string add_input(const std::string& extension, const std::string& bytes);
  void add_words(const naive::Texts& more) { words.insert(words.end(), more.begin(), more.end()); }

  // Runs the job under random conditions, compares, and returns the number of merge passes.
  size_t check();

  Dice dice;
  TempFolder folder;
  const size_t input_count;
  naive::Texts words;
  naive::Account account;
  bool knows_changes = true;  // whether the account has the lines of --changes
  Parts parts;

 private:
  static constexpr size_t clean_rows = 6;

  std::string damaged(std::string line, char separator);

  size_t row_limit_;
  size_t dirt_;  // per thousand
  size_t key_range_;
  size_t row_ = 0;
  size_t input_bytes_ = 0;
};

// Checks `count` trials that `make` sets up, and returns how many merged in several passes.
// --rand-seed=N gives other trials.
size_t run_trials(size_t count, const std::function<void(Trial&)>& make);

}  // namespace mrclean
