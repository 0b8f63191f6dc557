#include "formats/delimited/repeated_header.h"

#include <algorithm>

#include "core/base/respelling.h"
#include "formats/delimited/header_names.h"

namespace mrclean {
namespace {

using Cell = SplitRecord::Cell;

std::string_view name_in(const Cell& cell) { return trim(without_marks(cell.text)); }

std::string respelled(LetterCase letter_case, std::string_view name, Arena& arena) {
  return std::string(in_case(letter_case, arena.copy(name), arena));
}

}  // namespace

RepeatedHeader::RepeatedHeader(const HeaderRows& rows, bool in_any_case)
    : in_any_case_(in_any_case) {
  for (const std::vector<std::string>& row : rows) {
    Arena arena;
    Names& names = rows_.emplace_back();
    for (const std::string& cell : row) {
      const std::string& name = names.written.emplace_back(trim(without_marks(cell)));
      names.folded.push_back(respelled(LetterCase::lower, name, arena));
      expect(name);
      expect(names.folded.back());
      expect(respelled(LetterCase::upper, name, arena));
    }
    names.sorted = names.folded;
    std::ranges::sort(names.sorted);
    names.are_numbers = std::ranges::all_of(
        names.written, [](std::string_view name) { return std::ranges::all_of(name, is_digit); });
    sizes_by_first_byte_[static_cast<unsigned char>(utf8_mark.front())] = UINT32_MAX;
  }
}

void RepeatedHeader::expect(std::string_view spelling) {
  if (spelling.empty()) return;
  sizes_by_first_byte_[static_cast<unsigned char>(spelling.front())] |= size_bit(spelling);
  sizes_by_last_byte_[static_cast<unsigned char>(spelling.back())] |= size_bit(spelling);
}

HeaderMatch RepeatedHeader::match(const SplitRecord& record) const {
  for (const Names& names : rows_) {
    if (record.cells.size() < names.written.size()) continue;
    const HeaderMatch found = match(std::span(record.cells).first(names.written.size()), names);
    if (found != HeaderMatch::none) return found;
  }
  return HeaderMatch::none;
}

HeaderMatch RepeatedHeader::match(std::span<const Cell> cells, const Names& names) const {
  const auto may_be_name = [&](const Cell& cell) {
    const std::string_view name = name_in(cell);
    return name.empty() || may_begin_with(name);
  };
  if (!std::ranges::all_of(cells, may_be_name)) return HeaderMatch::none;
  if (std::ranges::equal(cells, names.written, {}, name_in)) return HeaderMatch::same;
  if (names.are_numbers) return HeaderMatch::none;

  Arena arena;
  std::vector<std::string> folded;
  for (const Cell& cell : cells)
    folded.push_back(respelled(LetterCase::lower, name_in(cell), arena));
  if (folded == names.folded) return in_any_case_ ? HeaderMatch::same : HeaderMatch::none;
  std::ranges::sort(folded);
  return folded == names.sorted ? HeaderMatch::other_order : HeaderMatch::none;
}

}  // namespace mrclean
