#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/batch.h"

namespace mrclean {

inline constexpr size_t record_limit = size_t{16} << 20;
inline constexpr size_t most_columns = 1'000'000;

// An input's first rows are this many lines that are not blank, or fewer if they are very long.
inline constexpr size_t first_row_count = 100;
inline constexpr size_t first_rows_size = size_t{4} << 20;

// Padded text that is made of whole records. Only an input's last chunk may lack a line end.
struct Chunk {
  std::string_view text;
  bool first = true;  // the first after the preamble
  bool last = true;   // may be empty
};

// Says what becomes of a column or key that the job's first rows lack. Unless it passes, the job
// fails.
enum class OtherColumns : uint8_t { pass, would_be_lost, break_schema };

// What stands above an input's records, as offsets into its head. The engine drops and counts it.
struct Preamble {
  struct Row {
    size_t start;
    size_t end;
  };

  size_t titles_end = 0;            // before this, each line is a title or blank
  size_t end = 0;                   // from titles_end to here is the header, if anything
  std::vector<Row> header_rows{};   // only if the header has several rows
  bool rejects_bad_titles = false;  // a title is bad if it is not UTF-8
  size_t marks = 0;                 // the size of the byte-order marks that come before offset 0
};

// Turns the bytes of one input into rows. It does no I/O, and all workers call it at once. Any text
// that it is given is padded.
class Decoder {
 public:
  virtual ~Decoder() = default;

  // Returns the size of the longest start of `text` that is whole records whatever follows, which
  // may be 0. The text begins at a record. The default takes each line for a record.
  virtual size_t whole_records(std::string_view text, bool first) const;

  // Takes text that is cut from anywhere among the records. Returns a late offset at which a record
  // surely begins, or npos if that cannot be told. Text that is longer than a record is seldom in
  // doubt, nor is text that is known to begin at one.
  virtual size_t sure_record_start(std::string_view text, bool begins_at_record) const;

  // Takes whole records, and returns the offset of the last.
  virtual size_t start_of_last_record(std::string_view text) const;

  // Takes whole records, and returns their size without the empty rows at their end, which are
  // dropped if the input ends there.
  virtual size_t size_without_empty_rows(std::string_view text) const { return text.size(); }

  // Takes text that is longer than record_limit and has no whole record. Returns the size of its
  // whole lines if only an unclosed quote is to blame, and otherwise 0.
  virtual size_t lines_if_quote_is_open(std::string_view /*text*/) const { return 0; }
  // Takes text that follows an unclosed quote, and tells whether it closes that quote. Returns
  // nothing if the text does not yet show.
  virtual std::optional<bool> closes_quote(std::string_view /*text*/) const { return false; }

  // Gives each record to batch.add_row or batch.skip, calls `flush` whenever the batch has no
  // room, and returns the number of lines. The caller flushes the last rows.
  // Throws LineError where the job cannot go on.
  virtual uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const = 0;

  // Counts lines as decode() does, but without decoding. The chunk must end in a line end.
  virtual uint64_t count_lines(std::string_view text) const { return count_line_ends(text); }

  bool is_comment(std::string_view line) const {
    return !comment.empty() && line.starts_with(comment);
  }

  Preamble preamble;
  std::string comment;             // what a line begins with if it is one; empty if there are none
  std::vector<std::string> notes;  // for the summary: what was decided about this input
};

// The start of an input, after its byte-order mark. Padded, and alive only during Format::open.
struct Head {
  std::string_view name;
  std::string_view text;  // may go on past the first rows and stop anywhere
  bool is_sheet = false;  // so the text is CSV with backslashes, made from a workbook's cells
  std::string_view inner_path{};  // below the input folder; its folders may be Hive's partitions
};

// A kind of input. It settles each input's layout from its first rows, on any worker.
class Format {
 public:
  virtual ~Format() = default;

  // Tells whether `text` is enough for open(). If an input ends sooner, its head is all of it.
  virtual bool has_first_rows(std::string_view text) const;
  // The result may depend only on the first rows, however much more the head holds.
  virtual std::unique_ptr<Decoder> open(const Head& head) const = 0;
};

// Returns the size of the first rows of `text` with their line ends, or npos if it ends too soon.
size_t size_of_first_rows(std::string_view text);

}  // namespace mrclean
