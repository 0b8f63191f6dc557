#include "formats/delimited/repeated_header.h"

#include <algorithm>
#include <iterator>

namespace mrclean {
namespace {

// After a byte-order mark, the reader took a first name's quotes for data.
std::string_view bare_name(std::string_view cell) {
  if (cell.starts_with(utf8_mark)) {
    cell.remove_prefix(utf8_mark.size());
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
  }
  return trim(cell);
}

}  // namespace

RepeatedHeader::RepeatedHeader(std::span<const std::string> names) {
  for (const std::string& name : names) {
    const std::string& bare = names_.emplace_back(trim(name));
    if (!bare.empty())
      sizes_by_lead_[static_cast<unsigned char>(bare[0])] |= 1U << bare.size() % 32;
  }
  if (!names.empty()) sizes_by_lead_[static_cast<unsigned char>(utf8_mark[0])] = UINT32_MAX;
}

HeaderMatch RepeatedHeader::match(const SplitRecord& record) const {
  if (names_.empty() || record.cells.size() < names_.size()) return HeaderMatch::none;
  const auto cells = std::span(record.cells).first(names_.size());
  const auto name_in = [](const SplitRecord::Cell& cell) { return bare_name(cell.text); };
  if (std::ranges::equal(cells, names_, {}, name_in)) return HeaderMatch::same;
  // A few short names, such as a and b, might well be data.
  const bool telling = record.raw.size() >= 3 * names_.size() + 4;
  if (!telling || std::ranges::find(names_, name_in(cells.back())) == names_.end()) {
    return HeaderMatch::none;
  }
  std::vector<std::string_view> seen;
  std::vector<std::string_view> known(names_.begin(), names_.end());
  std::ranges::transform(cells, std::back_inserter(seen), name_in);
  std::ranges::sort(seen);
  std::ranges::sort(known);
  return seen == known ? HeaderMatch::other_order : HeaderMatch::none;
}

}  // namespace mrclean
