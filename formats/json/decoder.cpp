#include "formats/json/decoder.h"

#include <set>

#include "core/base/error.h"
#include "formats/json/array.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;
using Result = ObjectParser::Result;

std::string_view without_spaces(std::string_view text) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

class LinesDecoder final : public Decoder {
 public:
  explicit LinesDecoder(JsonLayout layout) : layout_(std::move(layout)) {}

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    ObjectReader reader(layout_, chunk.text, batch);
    return decode_lines(chunk, batch, flush, [&](std::string_view line, uint32_t number) {
      // Files that were joined bring their byte-order marks along.
      if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
      return reader.read(line, number) == Result::ok ? Reason::none : Reason::bad_json;
    });
  }

 private:
  JsonLayout layout_;
};

// Chunks are cut after the comma that follows an element.
class ArrayDecoder final : public Decoder {
 public:
  explicit ArrayDecoder(JsonLayout layout) : layout_(std::move(layout)) {}

  size_t whole_records(std::string_view text, bool first) const override {
    const size_t start = first ? array_start(text) : 0;
    size_t most = SIZE_MAX;
    const size_t size = start == npos ? 0 : size_of_elements(text.substr(start), most);
    return size == 0 ? 0 : start + size;
  }

  size_t sure_record_start(std::string_view /*text*/) const override { return npos; }

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    const bool all_utf8 = is_utf8(chunk.text);
    const char* counted = chunk.text.data();
    uint32_t lines = 0;
    const auto line_at = [&](const char* place) {
      return lines +=
             static_cast<uint32_t>(count_line_ends({std::exchange(counted, place), place}));
    };
    const auto broken = [&](const char* place, std::string_view fault) {
      return LineError(line_at(place),
                       failure("the JSON array is broken. {} {}", fault,
                               all_utf8 ? "Mend it there, or write one object a line."
                                        : "It is not UTF-8: name its encoding with --encoding."));
    };
    ObjectReader reader(layout_, chunk.text, batch);
    const auto read_element = [&](std::string_view element) {
      const uint32_t line = line_at(element.data());
      if (!all_utf8 && !is_utf8(element)) return batch.skip(element, line, Reason::bad_encoding);
      const Result result = reader.read(element, line);
      if (result == Result::broken) {
        throw broken(element.data() + reader.parser().fault_offset(), reader.parser().fault());
      }
      if (result == Result::refused) return batch.skip(element, line, Reason::bad_json);
      batch.add_row(element, line);
      if (batch.room() == 0) flush();
    };

    std::string_view rest = chunk.text.substr(chunk.first ? array_start(chunk.text) : 0);
    if (chunk.first && without_spaces(rest) == "]") return line_at(rest.end());
    for (char after = ','; after == ',' && (chunk.last || !rest.empty());) {
      const size_t end = element_end(rest);
      if (end == npos) throw broken(without_spaces(rest).data(), "It has no closing ].");
      read_element(without_spaces(rest.substr(0, end)));
      after = rest[end];
      if (after == '}') throw broken(&rest[end], "A } closes nothing.");
      rest.remove_prefix(end + 1);
    }
    rest = without_spaces(rest);
    if (!rest.empty()) throw broken(rest.data(), "Text follows its closing ].");
    return line_at(chunk.text.end());
  }

 private:
  JsonLayout layout_;
};

std::vector<std::string_view> first_records(std::string_view head) {
  std::vector<std::string_view> records;
  const bool array = is_one_array(head);
  head.remove_prefix(array ? array_start(head) : 0);
  while (!head.empty() && records.size() < first_row_count) {
    if (array) {
      const size_t end = element_end(head);
      if (end == npos) break;
      records.push_back(head.substr(0, end));
      head.remove_prefix(head[end] == ',' ? end + 1 : head.size());
    } else if (const std::string_view line = take_line(head); !is_blank(line)) {
      records.push_back(line);
    }
  }
  return records;
}

}  // namespace

bool JsonFormat::holds_first_objects(std::string_view text) {
  if (!is_one_array(text)) return size_of_first_rows(text) != npos;
  size_t missing = first_row_count;
  size_of_elements(text.substr(array_start(text)), missing);
  return missing == 0;
}

bool JsonFormat::recognises(std::string_view head) {
  const size_t start = array_start(head);
  const std::string_view text = without_spaces(head.substr(start == npos ? 0 : start));
  if (text == "]") return true;
  const std::string_view inside = text.starts_with('{') ? without_spaces(text.substr(1)) : "";
  return inside.starts_with('"') || inside.starts_with('}') || !first_keys(head).empty();
}

std::vector<std::string> JsonFormat::first_keys(std::string_view head) {
  std::vector<std::string> keys;
  std::set<std::string_view> known;
  ObjectParser parser;
  Arena arena;
  Members members;
  for (const std::string_view record : first_records(head)) {
    if (!is_utf8(record) || parser.parse(record, arena, members) != Result::ok) continue;
    for (const Member& member : members) {
      if (known.insert(member.key).second) keys.emplace_back(member.key);
    }
  }
  return keys;
}

std::unique_ptr<Decoder> JsonFormat::open(const Head& head) const {
  if (is_one_array(head.text)) return std::make_unique<ArrayDecoder>(layout_);
  return std::make_unique<LinesDecoder>(layout_);
}

}  // namespace mrclean
