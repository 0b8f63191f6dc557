#include "formats/json/decoder.h"

#include "core/base/error.h"
#include "formats/json/boundaries.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

using Result = ObjectParser::Result;

// Gives some columns their own kinds, a batch at a time, so that the usual input pays nothing.
class JsonDecoder : public Decoder {
 public:
  JsonDecoder(JsonLayout layout, std::vector<OwnKind> kinds)
      : layout_(std::move(layout)), kinds_(std::move(kinds)) {}

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const final {
    if (kinds_.empty()) return read(chunk, batch, flush);
    const uint64_t lines = read(chunk, batch, [&] {
      set_kinds(batch);
      flush();
    });
    set_kinds(batch);
    return lines;
  }

  // As decode(), but with the kinds of the layout's style.
  virtual uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const = 0;

 protected:
  JsonLayout layout_;

 private:
  void set_kinds(Batch& batch) const {
    for (const auto& [slot, kind] : kinds_) {
      for (Field& field : std::span(batch.column(slot), batch.size()))
        field.kind = field.is_string() ? kind : field.kind;
    }
  }

  std::vector<OwnKind> kinds_;
};

class LinesDecoder final : public JsonDecoder {
 public:
  LinesDecoder(JsonLayout layout, std::vector<OwnKind> kinds)
      : JsonDecoder(std::move(layout), std::move(kinds)) {
    comment = layout_.options.comment;
  }

  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    ObjectReader reader(layout_, chunk.text, batch);
    return decode_lines(chunk, comment, batch, flush, [&](std::string_view& line, uint32_t number) {
      // Files that were joined bring their byte-order marks along.
      std::string_view object = line.substr(line.starts_with(utf8_mark) ? utf8_mark.size() : 0);
      while (reader.read(object, number) != Result::ok) {
        // An object that another follows on its line is a record of its own.
        const size_t end = layout_.options.is_lenient ? JsonWalker(object).next_value_end() : npos;
        if (end == npos || !without_json_spaces(object.substr(end)).starts_with('{') ||
            reader.read(object.substr(0, end), number) != Result::ok)
          return Reason::bad_json;
        batch.add_row(object.substr(0, end), number);
        if (batch.room() == 0) flush();
        line = object = without_json_spaces(object.substr(end));
      }
      return Reason::none;
    });
  }
};

// The reading of one chunk whose records are not lines. Each is numbered by its first line.
class RecordReading {
 public:
  RecordReading(const JsonLayout& layout, std::string_view text, Batch& batch, const Flush& flush)
      : reader_(layout, text, batch),
        batch_(batch),
        flush_(flush),
        counted_(text.data()),
        all_utf8_(is_utf8(text)) {}

  // Places must come in order.
  uint32_t line_at(const char* place) {
    return lines_ +=
           static_cast<uint32_t>(count_line_ends({std::exchange(counted_, place), place}));
  }

  // The records after it could not be found.
  LineError broken(const char* place, std::string_view what, std::string_view fault) {
    return {line_at(place),
            failure("the JSON {} is broken. {} {}", what, fault,
                    all_utf8_ ? "Mend it there, or write one object a line."
                              : "It is not UTF-8: name its encoding with --encoding.")};
  }

  void read(std::string_view record, std::string_view within) {
    const uint32_t line = line_at(record.data());
    const bool is_text = all_utf8_ || is_utf8(record);
    const Result result = is_text ? reader_.read(record, line) : Result::refused;
    if (result == Result::broken)
      throw broken(record.data() + reader_.parser().fault_offset(), within,
                   reader_.parser().fault());
    result == Result::ok
        ? batch_.add_row(record, line)
        : batch_.skip(record, line, is_text ? Reason::bad_json : Reason::bad_encoding);
    if (batch_.room() == 0) flush_();
  }

 private:
  ObjectReader reader_;
  Batch& batch_;
  const Flush& flush_;
  const char* counted_;
  uint32_t lines_ = 0;
  bool all_utf8_;
};

class RecordDecoder : public JsonDecoder {
 public:
  using JsonDecoder::JsonDecoder;

  size_t sure_record_start(std::string_view /*text*/, bool /*begins_at_record*/) const final {
    return npos;
  }
  size_t start_of_last_record(std::string_view /*text*/) const final {
    throw usage_error("--skip-last needs JSON of one object a line");
  }
};

// Chunks are cut after the comma that follows an element.
class ArrayDecoder final : public RecordDecoder {
 public:
  ArrayDecoder(JsonLayout layout, std::vector<OwnKind> kinds, ArrayStart start)
      : RecordDecoder(std::move(layout), std::move(kinds)), start_(start) {}

  size_t whole_records(std::string_view text, bool first) const override {
    const size_t start = first ? start_.offset : 0;
    if (start > text.size()) return 0;
    JsonWalker walker(text.substr(start));
    size_t size = 0;
    for (size_t end = 0; (end = walker.next_element_end()) != npos && text[start + end] == ',';)
      size = start + end + 1;
    return size;
  }

  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    RecordReading reading(layout_, chunk.text, batch, flush);
    const std::string_view text = chunk.text.substr(chunk.first ? start_.offset : 0);
    JsonWalker walker(text);
    size_t start = 0;
    for (char after = ','; after == ',';) {
      if (!chunk.last && start == text.size()) return reading.line_at(text.end());
      const size_t end = walker.next_element_end();
      const std::string_view element = without_json_spaces(text.substr(start, end - start));
      if (end == npos) throw reading.broken(element.data(), "array", "It has no closing ].");
      after = text[end];
      if (!(chunk.first && start == 0 && after == ']' && element.empty()))
        reading.read(element, "array");
      if (after == '}') throw reading.broken(&text[end], "array", "A } closes nothing.");
      start = end + 1;
    }
    for (size_t depth = start_.depth; depth > 0; depth -= text[start - 1] != ',') {
      start = walker.next_element_end() + 1;
      if (start == 0)
        throw reading.broken(text.end(), "array", "The object that holds it has no closing }.");
    }
    const std::string_view rest = without_json_spaces(text.substr(start));
    if (!rest.empty() && start_.depth > 0) {
      throw LineError(reading.line_at(rest.data()),
                      wrong_input("another object follows the one that holds the records. "
                                  "To read them all, write --explode for --records."));
    }
    if (!rest.empty()) throw reading.broken(rest.data(), "array", "Text follows its closing ].");
    return reading.line_at(text.end());
  }

 private:
  ArrayStart start_;
};

// Chunks are cut after an object.
class SequenceDecoder final : public RecordDecoder {
 public:
  using RecordDecoder::RecordDecoder;

  size_t whole_records(std::string_view text, bool /*first*/) const override {
    JsonWalker walker(text);
    size_t size = 0;
    for (size_t end = 0; (end = walker.next_value_end()) != npos;) size = end;
    return size;
  }

  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    RecordReading reading(layout_, chunk.text, batch, flush);
    JsonWalker walker(chunk.text);
    for (size_t start = 0, end = 0; end != npos; start = end) {
      end = walker.next_value_end();
      const std::string_view object = without_json_spaces(chunk.text.substr(start, end - start));
      if (!object.empty()) reading.read(object, "text");
    }
    return reading.line_at(chunk.text.end());
  }
};

}  // namespace

std::unique_ptr<Decoder> JsonFormat::open(const Head& head) const {
  using Shape = JsonFirstRows::Shape;
  const JsonFirstRows rows(head.text, layout_.options);
  if (rows.shape() != Shape::array || without_json_spaces(head.text).empty()) {
    std::unique_ptr<Decoder> decoder;
    if (rows.shape() == Shape::sequence) {
      decoder = std::make_unique<SequenceDecoder>(layout_, kinds_);
    } else {
      decoder = std::make_unique<LinesDecoder>(layout_, kinds_);
    }
    if (const std::string path = layout_.options.is_lenient ? rows.path_of_records() : "";
        !path.empty())
      decoder->notes.push_back(
          fmt::format("it is one object, which was read as one row. For a row of each element, "
                      "give --records {}.",
                      in_quotes(path)));
    return decoder;
  }
  const ArrayStart start = find_array(head.text, layout_.options.records);
  if (start.offset != npos) return std::make_unique<ArrayDecoder>(layout_, kinds_, start);
  const std::string other = JsonFirstRows(head.text, {true}).path_of_records();
  throw wrong_input("{} has no array under {} in its first {} MiB{}", head.name,
                    in_quotes(layout_.options.records), record_limit >> 20,
                    other.empty() ? "; check --records"
                                  : fmt::format("; did you mean --records {}?", in_quotes(other)));
}

}  // namespace mrclean
