#include "formats/json/decoder.h"

#include "core/base/error.h"
#include "core/input/prescan.h"
#include "formats/json/block_outline.h"
#include "formats/json/boundaries.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

using Result = ObjectParser::Result;

// What the three shapes of JSON input share. The columns that have kinds of their own get them
// afterwards, a batch at a time, so that the usual input pays nothing for that.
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

 protected:
  // Does the work of decode(), but gives all strings the kind of the layout's style.
  virtual uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const = 0;

  JsonLayout layout_;

 private:
  void set_kinds(Batch& batch) const {
    for (const auto& [slot, kind] : kinds_) {
      for (Field& field : std::span(batch.column(slot), batch.size())) {
        field.kind = field.is_string() ? kind : field.kind;
      }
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

 private:
  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    ObjectReader reader(layout_, chunk.text, batch);
    return decode_lines(chunk, comment, batch, flush, [&](std::string_view& line, uint32_t number) {
      // Files that were joined bring their byte-order marks along.
      std::string_view rest = line.substr(line.starts_with(utf8_mark) ? utf8_mark.size() : 0);
      while (reader.read(rest, number) != Result::ok) {
        const std::string_view first = first_of_several_objects(rest);
        if (first.empty() || reader.read(first, number) != Result::ok) return Reason::bad_json;
        batch.add_row(first, number);
        if (batch.room() == 0) flush();
        rest = without_json_spaces(rest.substr(first.size()));
        line = rest;
      }
      return Reason::none;
    });
  }

  // An object that another follows on its line is a record of its own. Empty if there is none.
  std::string_view first_of_several_objects(std::string_view line) const {
    if (!layout_.options.is_lenient) return {};
    const size_t end = JsonWalker(line).next_value_end();
    if (end == npos || !without_json_spaces(line.substr(end)).starts_with('{')) return {};
    return line.substr(0, end);
  }
};

// Tells on which line of a padded text each of some places is. The places must come in order.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text)
      : end_(text.end()), next_line_end_(find_line_end(text.begin())) {}

  uint32_t line_at(const char* place) {
    assert(place <= end_);
    while (next_line_end_ < place) {
      const char* next = next_line_end_ + 1;
      const bool begins_crlf = *next_line_end_ == '\r' && next < end_ && *next == '\n';
      if (!begins_crlf) ++line_;
      next_line_end_ = find_line_end(next);
    }
    return line_;
  }

 private:
  const char* find_line_end(const char* from) const {
    const std::string_view rest(from, end_);
    const auto ends_line = [](Lanes bytes) { return (bytes == '\n') | (bytes == '\r'); };
    return from + std::min(find_first(rest, ends_line), rest.size());
  }

  const char* end_;
  const char* next_line_end_;  // the first that has not been counted, or else the end
  uint32_t line_ = 0;
};

// Reads one chunk whose records are not lines. Each is numbered by its first line.
class RecordReader {
 public:
  // Messages call the input a JSON `shape`, such as "array".
  RecordReader(const JsonLayout& layout, std::string_view text, std::string_view shape,
               Batch& batch, const Flush& flush)
      : objects_(layout, text, batch),
        shape_(shape),
        batch_(batch),
        flush_(flush),
        lines_(text),
        all_utf8_(is_utf8(text)) {}

  uint32_t line_at(const char* place) { return lines_.line_at(place); }

  // Broken syntax ends the job, since the records after it could not be found.
  LineError broken(const char* place, std::string_view fault) {
    return {line_at(place),
            failure("the JSON {} is broken. {} {}", shape_, fault,
                    all_utf8_ ? "Mend it there, or write one object a line."
                              : "It is not UTF-8: name its encoding with --encoding.")};
  }

  // The fast path, which finds a record's end as it reads it. scan() returns the object with which
  // `text` begins after any white space, and add_scanned() may then add that. If it returns an
  // empty view, the caller must find the record's end, and add() it.
  std::string_view scan(std::string_view text) {
    if (!all_utf8_) return {};
    text = after_json_spaces(text);
    return text.substr(0, objects_.scan(text));
  }
  void add_scanned(std::string_view object) {
    const uint32_t line = line_at(object.data());
    objects_.write_scanned(line);
    batch_.add_row(object, line);
    if (batch_.room() == 0) flush_();
  }

  void add(std::string_view record) {
    const uint32_t line = line_at(record.data());
    const bool is_text = all_utf8_ || is_utf8(record);
    const Result result = is_text ? objects_.read(record, line) : Result::refused;
    switch (result) {
      case Result::ok: batch_.add_row(record, line); break;
      case Result::refused:
        batch_.skip(record, line, is_text ? Reason::bad_json : Reason::bad_encoding);
        break;
      case Result::broken:
        throw broken(record.data() + objects_.parser().fault_offset(), objects_.parser().fault());
    }
    if (batch_.room() == 0) flush_();
  }

 private:
  ObjectReader objects_;
  std::string_view shape_;
  Batch& batch_;
  const Flush& flush_;
  LineCounter lines_;
  bool all_utf8_;
};

// What arrays and sequences of objects share: their records can be found only from the start.
class RecordDecoder : public JsonDecoder, public Prescanner {
 public:
  // The input's first record begins at offset `first_record`.
  RecordDecoder(JsonLayout layout, std::vector<OwnKind> kinds, RecordEnd record_end,
                size_t first_record)
      : JsonDecoder(std::move(layout), std::move(kinds)),
        record_end_(record_end),
        first_record_(first_record) {}

  size_t whole_records(std::string_view text, bool first) const final {
    return search_records(text, first, [&](std::string_view records) {
      return size_of_whole_json_records(records, record_end_);
    });
  }
  RecordFinder prescan(std::string_view block) const final {
    return [this, outline = BlockOutline(block)](std::string_view text, bool first) {
      return search_records(text, first, [&](std::string_view records) {
        return outline.size_of_whole_records(records, record_end_);
      });
    };
  }

  size_t sure_record_start(std::string_view /*text*/, bool /*begins_at_record*/) const final {
    return npos;
  }
  size_t start_of_last_record(std::string_view /*text*/) const final {
    throw usage_error("--skip-last needs JSON of one object a line");
  }

 private:
  // What stands before the input's first record goes into one chunk with it.
  template <typename Search>
  size_t search_records(std::string_view text, bool first, Search size_of_whole) const {
    const size_t start = first ? first_record_ : 0;
    if (start > text.size()) return 0;
    const size_t size = size_of_whole(text.substr(start));
    return size == 0 ? 0 : start + size;
  }

  RecordEnd record_end_;
  size_t first_record_;
};

// Chunks are cut after the comma that follows an element.
class ArrayDecoder final : public RecordDecoder {
 public:
  ArrayDecoder(JsonLayout layout, std::vector<OwnKind> kinds, ArrayStart start)
      : RecordDecoder(std::move(layout), std::move(kinds), RecordEnd::comma, start.offset),
        start_(start) {}

 private:
  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    RecordReader reader(layout_, chunk.text, "array", batch, flush);
    std::string_view rest = chunk.text.substr(chunk.first ? start_.offset : 0);
    const bool is_empty_array = chunk.first && after_json_spaces(rest).starts_with(']');
    if (is_empty_array) rest = after_json_spaces(rest).substr(1);
    bool has_ended = is_empty_array;
    while (!has_ended && (chunk.last || !rest.empty())) {
      const char after = take_element(rest, reader);
      has_ended = after == ']';
    }
    if (has_ended) check_text_after_array(rest, reader);
    return reader.line_at(chunk.text.end());
  }

  // Takes an element off `rest`, and also the comma or ] after it, which it returns.
  static char take_element(std::string_view& rest, RecordReader& reader) {
    if (const std::string_view object = reader.scan(rest); !object.empty()) {
      const std::string_view after = after_json_spaces({object.end(), rest.end()});
      if (after.starts_with(',') || after.starts_with(']')) {
        reader.add_scanned(object);
        rest = after.substr(1);
        return after.front();
      }
    }
    const size_t end = JsonWalker(rest).next_element_end();
    const std::string_view element = without_json_spaces(rest.substr(0, end));
    if (end == npos) throw reader.broken(element.data(), "It has no closing ].");
    reader.add(element);
    const char after = rest[end];
    if (after == '}') throw reader.broken(&rest[end], "A } closes nothing.");
    rest.remove_prefix(end + 1);
    return after;
  }

  // Only the rest of the objects that hold the array may follow it.
  void check_text_after_array(std::string_view text, RecordReader& reader) const {
    JsonWalker walker(text);
    size_t walked = 0;
    for (size_t open_objects = start_.depth; open_objects > 0;) {
      const size_t end = walker.next_element_end();
      if (end == npos)
        throw reader.broken(text.end(), "The object that holds it has no closing }.");
      if (text[end] != ',') --open_objects;
      walked = end + 1;
    }
    const std::string_view rest = without_json_spaces(text.substr(walked));
    if (rest.empty()) return;
    if (start_.depth == 0) throw reader.broken(rest.data(), "Text follows its closing ].");
    throw LineError(reader.line_at(rest.data()),
                    wrong_input("another object follows the one that holds the records. "
                                "To read them all, write --explode for --records."));
  }

  ArrayStart start_;
};

// Chunks are cut after an object.
class SequenceDecoder final : public RecordDecoder {
 public:
  SequenceDecoder(JsonLayout layout, std::vector<OwnKind> kinds)
      : RecordDecoder(std::move(layout), std::move(kinds), RecordEnd::bracket, 0) {}

 private:
  uint64_t read(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    RecordReader reader(layout_, chunk.text, "text", batch, flush);
    std::string_view rest = after_json_spaces(chunk.text);
    while (!rest.empty()) {
      std::string_view record = reader.scan(rest);
      if (!record.empty()) {
        reader.add_scanned(record);
      } else {
        record = without_json_spaces(rest.substr(0, JsonWalker(rest).next_value_end()));
        reader.add(record);
      }
      rest = after_json_spaces(rest.substr(record.size()));
    }
    return reader.line_at(chunk.text.end());
  }
};

Error array_not_found(const Head& head, const std::string& path) {
  const std::string other = JsonFirstRows(head.text, {.is_lenient = true}).path_of_records();
  const std::string advice = other.empty()
                                 ? "check --records"
                                 : fmt::format("did you mean --records {}?", in_quotes(other));
  return wrong_input("{} has no array under {} in its first {} MiB; {}", head.name, in_quotes(path),
                     record_limit >> 20, advice);
}

}  // namespace

std::unique_ptr<Decoder> JsonFormat::open(const Head& head) const {
  using Shape = JsonFirstRows::Shape;
  const JsonFirstRows rows(head.text, layout_.options);
  if (rows.shape() == Shape::array && !without_json_spaces(head.text).empty()) {
    const ArrayStart start = find_array(head.text, layout_.options.records);
    if (start.offset == npos) throw array_not_found(head, layout_.options.records);
    return std::make_unique<ArrayDecoder>(layout_, kinds_, start);
  }
  std::unique_ptr<Decoder> decoder;
  if (rows.shape() == Shape::sequence) {
    decoder = std::make_unique<SequenceDecoder>(layout_, kinds_);
  } else {
    decoder = std::make_unique<LinesDecoder>(layout_, kinds_);
  }
  const std::string path = layout_.options.is_lenient ? rows.path_of_records() : "";
  if (!path.empty()) {
    decoder->notes.push_back(
        fmt::format("it is one object, which was read as one row. For a row of each element, "
                    "give --records {}.",
                    in_quotes(path)));
  }
  return decoder;
}

}  // namespace mrclean
