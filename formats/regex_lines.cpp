#include "formats/regex_lines.h"

#include "core/base/error.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

// A named group of the pattern that the job uses.
struct GroupColumn {
  size_t group;
  Slot slot;
};

class RegexDecoder final : public Decoder {
 public:
  RegexDecoder(Regex pattern, std::vector<GroupColumn> columns, FieldStyle style)
      : pattern_(std::move(pattern)), columns_(std::move(columns)), style_(style) {}

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    std::vector<std::string_view> groups(columns_.empty() ? 0 : columns_.back().group + 1);
    return decode_lines(
        chunk, comment, batch, flush, [&](std::string_view line, uint32_t /*number*/) {
          if (!pattern_.find(line, 0, groups)) return Reason::no_match;
          for (const GroupColumn& column : columns_) {
            const std::string_view text = groups[column.group];
            batch.column(column.slot)[batch.size()] = text.empty() ? Field() : style_(text);
          }
          return Reason::none;
        });
  }

 private:
  Regex pattern_;
  std::vector<GroupColumn> columns_;  // by ascending group
  FieldStyle style_;
};

}  // namespace

RegexLines::RegexLines(const std::string& pattern) : pattern_(pattern) {
  constexpr const char* example = "name each column as in (?P<ip>\\S+)";
  if (!pattern_.fault().empty()) {
    throw usage_error("--pattern: {}; the syntax is RE2's: {}", pattern_.fault(), example);
  }
  for (const auto& [group, name] : pattern_.group_names()) {
    groups_.push_back(static_cast<size_t>(group));
    names_.push_back(name);
  }
  if (names_.empty()) throw usage_error("--pattern has no named group; {}", example);
}

std::unique_ptr<Decoder> RegexLines::make_decoder(const std::vector<Column>& used,
                                                  FieldStyle style) const {
  std::vector<GroupColumn> columns;
  columns.reserve(used.size());
  for (const Column& column : used) columns.push_back({groups_[column.slot], column.slot});
  return std::make_unique<RegexDecoder>(pattern_, std::move(columns), style);
}

}  // namespace mrclean
