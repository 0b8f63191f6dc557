#include "cmd/profile/column_names.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "core/base/text.h"

namespace mrclean {
namespace {

using Words = std::initializer_list<std::string_view>;

// Gives the runs of ASCII letters, in lower case. A capital after a small letter begins a word.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    const bool is_new_capital = previous == to_lower(previous) && c != to_lower(c);
    if (is_letter(c) && (!is_letter(previous) || is_new_capital)) words.emplace_back();
    if (is_letter(c)) words.back() += to_lower(c);
    previous = c;
  }
  return words;
}

bool ends_in(std::string_view name, Words wanted) {
  name = trim(name);
  if (name.ends_with('.')) name.remove_suffix(1);
  return !name.empty() && is_letter(name.back()) &&
         std::ranges::count(wanted, words_of(name).back()) > 0;
}

bool has_word(std::string_view name, Words wanted) {
  const std::vector<std::string> words = words_of(name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

}  // namespace

bool is_named_as_key(std::string_view name) {
  const std::string_view bare = trim(name);
  return ends_in(bare, {"id", "key", "code", "no", "nr", "num", "number", "uuid", "guid", "sku",
                        "email", "mail", "isbn"}) ||
         bare.ends_with("ID") || bare.ends_with("Id") || bare.ends_with("号") ||
         bare.ends_with("码");
}

bool is_named_as_label(std::string_view name) {
  return is_named_as_key(name) || is_named_as_counter(name) ||
         ends_in(name, {"name",   "label",    "subject",  "subj",   "patient", "participant",
                        "ticket", "serial",   "account",  "ref",    "invoice", "reference",
                        "zip",    "zipcode",  "postcode", "fips",   "plz",     "postalcode",
                        "phone",  "station",  "site",     "plot",   "lot",     "batch",
                        "strain", "variety",  "genotype", "family", "animal",  "specimen",
                        "model",  "district", "route",    "tag",    "school",  "sample"});
}

bool is_named_as_counter(std::string_view name) {
  return is_blank(name) ||
         ends_in(name, {"row", "rownames", "index", "idx", "seq", "record", "line", "obs"});
}

bool is_named_as_rank(std::string_view name) {
  return has_word(name, {"rank", "ranking", "rk", "place", "position", "pos", "seed", "standing"});
}

bool is_named_as_date(std::string_view name) {
  return has_word(name, {"date", "datum", "fecha", "dob", "datetime", "timestamp"}) ||
         name.find("日期") != std::string_view::npos;
}

}  // namespace mrclean
