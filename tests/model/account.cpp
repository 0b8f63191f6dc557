#include "tests/model/account.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <iterator>
#include <set>

namespace naive {
namespace {

bool is_drop(const std::string& reason) {
  static const std::set<std::string> drops{"blank",  "header",        "title",  "comment",
                                           "footer", "leading-space", "null",   "quality",
                                           "filter", "unmatched",     "matched"};
  return drops.contains(reason);
}

std::string base64(const std::string& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bits;
  for (const char byte : bytes) bits += std::bitset<8>(byte).to_string();
  while (bits.size() % 6 != 0) bits += '0';
  std::string text;
  for (size_t i = 0; i < bits.size(); i += 6) text += digits[std::bitset<6>(bits, i, 6).to_ulong()];
  while (text.size() % 4 != 0) text += '=';
  return text;
}

}  // namespace

Source Account::source_of(const std::string& file, const Record& record) const {
  return {fmt::format(R"("file":{},"line":{},)", json_string(file), record.line),
          is_utf8(record.raw) ? R"("raw":)" + json_string(record.raw)
                              : R"("raw_base64":)" + json_string(base64(record.raw)),
          read_, file};
}

bool Account::admits(const std::string& file, const Record& record, const Fate& fate) {
  const bool goes_on = fate.reason.empty() || keeps(source_of(file, record), fate);
  ++read_;
  return goes_on;
}

bool Account::keeps(const Source& source, const Fate& fate) {
  if (fate.reason.empty()) return true;
  ++reasons_[fate.reason];
  std::string line = fmt::format(R"({{{}"kind":"{}","reason":"{}",)", source.place,
                                 is_drop(fate.reason) ? "dropped" : "rejected", fate.reason);
  if (!fate.column.empty()) line += R"("column":)" + json_string(fate.column) + ',';
  Texts rules;
  std::ranges::transform(fate.failed, std::back_inserter(rules), json_string);
  if (!rules.empty()) line += R"("failed":[)" + join(rules, ",") + "],";
  rejects_.emplace(std::pair(section_, source.rank), line + source.content + "}\n");
  return false;
}

std::string Account::rejects() const {
  std::string lines;
  for (const auto& [place, line] : rejects_) lines += line;
  return lines;
}

void Account::change(const Source& source, const std::string& step, const std::string& column,
                     const std::string& before, const std::string& after) {
  if (before == after) return;
  changes_.emplace(
      std::pair(section_, source.rank),
      fmt::format(R"({{{}"column":{},"step":{},"before":{},"after":{}{}}})"
                  "\n",
                  source.place, json_string(column), json_string(step), json_string(before),
                  json_string(after), source.place.empty() ? ',' + source.content : ""));
}

std::string Account::changes() const {
  std::string lines;
  for (const auto& [place, line] : changes_) lines += line;
  return lines;
}

std::string Account::counts() const {
  size_t dropped = 0;
  size_t rejected = 0;
  std::string reasons;
  for (const auto& [reason, count] : reasons_) {
    if (is_drop(reason)) {
      dropped += count;
    } else {
      rejected += count;
    }
    reasons += fmt::format(", {} {}", reason, count);
  }
  const size_t rows_out = read_ + added_ + empty_totals_ - merged_ - dropped - rejected;
  return fmt::format("read {}, written {}, merged {}, dropped {}, rejected {}{}", read_,
                     rows_out - std::min(rows_out, empty_totals_), merged_, dropped, rejected,
                     reasons);
}

Fate read_object(const Record& record, Object& object) {
  if (trim(record.raw).empty()) return {"blank"};
  if (!is_utf8(record.raw)) return {"bad-encoding"};
  const std::optional<Object> parsed = parse_object(record.raw);
  if (!parsed) return {"bad-json"};
  object = *parsed;
  return {};
}

}  // namespace naive
