#include "formats/delimited/sample.h"

#include <algorithm>
#include <map>

namespace mrclean {

Sample::Sample(std::string_view head, Syntax syntax) : syntax_(std::move(syntax)) {
  constexpr size_t most_fields = most_columns / 4;
  const size_t size = size_of_first_rows(head);
  const std::string_view first_rows = head.substr(0, size);
  const auto offset_of = [&](std::string_view rest) { return first_rows.size() - rest.size(); };
  SplitRecord split;
  size_t line = 0;
  size_t fields = 0;
  for (std::string_view rest = first_rows; !rest.empty() && fields < most_fields;
       line += 1 + split.line_breaks) {
    const size_t start = offset_of(rest);
    split_record(rest, syntax_, arena_, split);
    if (split.ran_out && size != head.npos && !records_.empty()) break;
    if (split.is_comment || is_blank(split.raw)) continue;
    Record& record = records_.emplace_back();
    record.start = start;
    record.end = offset_of(rest);
    record.line = line;
    record.is_hash_line = split.raw.starts_with('#');
    record.bad_quote = split.bad_quote;
    if (split.bad_quote) {
      record.separators_past_bad_quote = static_cast<size_t>(
          std::ranges::count(split.cells.back().text, syntax_.separator.back()));
    }
    record.filled = std::min(split.filled_count, split.cells.size());
    record.fields.reserve(split.cells.size());
    for (const SplitRecord::Cell& cell : split.cells) {
      if (!record.fields.empty() && cell.start != split.raw.end()) {
        record.spaced += cell.start[-1] == ' ';
        record.bare += cell.start[-1] != ' ' && *cell.start != syntax_.quote;
      }
      record.fields.push_back(cell.text);
    }
    fields += split.count;
  }
}

size_t commonest(std::span<const Sample::Record> records,
                 const std::function<size_t(const Sample::Record&)>& value) {
  std::map<size_t, size_t> counts;
  for (const Sample::Record& record : records) ++counts[value(record)];
  size_t best = 0;
  size_t most = 0;
  for (const auto& [candidate, count] : counts) {
    if (count < most) continue;
    best = candidate;
    most = count;
  }
  return best;
}

}  // namespace mrclean
