#include "formats/delimited/sample.h"

#include <map>
#include <tuple>

#include "core/data/decoder.h"

namespace mrclean {

size_t Sample::Record::filled_width() const {
  size_t width = fields.size();
  while (width > 0 && is_blank(fields[width - 1])) --width;
  return width;
}

Sample::Sample(std::string_view head, Syntax syntax) : syntax_(std::move(syntax)) {
  const std::string_view first_rows = head.substr(0, size_of_first_rows(head));
  const auto offset_of = [&](std::string_view rest) { return first_rows.size() - rest.size(); };
  SplitRecord split;
  size_t line = 0;
  for (std::string_view rest = first_rows; !rest.empty(); line += 1 + split.line_breaks) {
    const size_t start = offset_of(rest);
    split_record(rest, syntax_, arena_, split);
    if (is_blank(split.raw)) continue;
    Record& record =
        records_.emplace_back(Record{{}, start, offset_of(rest), line, split.bad_quote});
    record.fields.reserve(split.size());
    for (const SplitRecord::Cell& cell : split.cells) record.fields.push_back(cell.text);
  }
}

size_t commonest(std::span<const Sample::Record> records,
                 const std::function<size_t(const Sample::Record&)>& value) {
  std::map<size_t, size_t> counts;
  for (const Sample::Record& record : records) ++counts[value(record)];
  size_t best = 0;
  size_t most = 0;
  for (const auto& [candidate, count] : counts) {
    if (count >= most) std::tie(best, most) = std::pair(candidate, count);
  }
  return best;
}

}  // namespace mrclean
