#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/input/inputs.h"

namespace mrclean {

// How a workbook becomes text.
struct SheetSettings {
  std::string name{};  // empty for the only sheet that holds data
  char decimal_mark = '.';
};

struct ReadSettings {
  std::string encoding{};  // empty for UTF-8
  size_t skip_lines = 0;
  size_t chunk_size = size_t{256} << 10;
  size_t skip_last = 0;        // records
  uint64_t memory = 0;         // for a decompressor's window, or a workbook's strings
  std::string spill_folder{};  // set if the skipped lines must be kept, to be listed
  std::string temporary_folder = "/var/tmp";  // for a zip archive that comes as a stream
  size_t threads = 1;                         // that one decompressor or transcoder may use
  std::optional<SheetSettings> sheets{};      // unset if workbooks are refused
};

// One input's text: decompressed, re-encoded to UTF-8, and without its byte-order mark.
class Source {
 public:
  virtual ~Source() = default;

  // Returns 0 only at the end. Once it has some bytes it does not wait for more to arrive.
  // One thread at a time. Throws Error if the run is cancelled while it waits.
  virtual size_t read(char* out, size_t size) = 0;

  // Set only for a plain regular file that needs no decoding. Then read_at() may replace read().
  virtual std::optional<uint64_t> size() const = 0;
  // Thread-safe. Offsets count from the start of the text. Short only at size().
  virtual size_t read_at(char* out, size_t size, uint64_t offset) const = 0;

  // The memory that it holds while it is open, as far as its start shows: a decompressor's window,
  // blocks that are prepared ahead, or a workbook's strings.
  virtual uint64_t window() const = 0;
  // Whether the text is made from a workbook's cells.
  virtual bool is_sheet() const = 0;

  // The raw bytes taken so far by read(), for progress. Thread-safe.
  virtual uint64_t bytes_consumed() const = 0;
};

// Reads the first bytes, so it may wait on a pipe.
// `cancelled` must outlive the source.
std::unique_ptr<Source> open_source(const Input& input, const ReadSettings& settings,
                                    const std::atomic<bool>& cancelled);

// Throws a usage error unless `encoding` is empty or a name that iconv knows.
void check_encoding(const std::string& encoding);

}  // namespace mrclean
