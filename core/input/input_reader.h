#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "core/input/chunk_cutter.h"
#include "core/input/skipped_lines.h"
#include "core/input/spooled_source.h"
#include "core/system/thread_pool.h"

namespace mrclean {

// Reads one input as chunks of whole records. It is used in three phases:
//
//  1. head() shows the first rows, perhaps several times, while the job is planned.
//  2. start() settles the layout, and accounts for all that stands above the records.
//  3. read() gives each block. The blocks of a plain file are read side by side, and only the cut,
//     which hands the unfinished record on to the next block, takes turns.
class InputReader {
 public:
  using Piece = ChunkCutter::Piece;

  // The references must outlive it.
  InputReader(const Input& input, const ReadSettings& settings, ThreadPool& pool);

  // See Source::window(). It is 0 once the input is closed.
  uint64_t window() const { return source_ ? source_->window() : 0; }
  // Reads until `enough` holds for the text after the skipped lines. The head's text lives until
  // the next call.
  Head head(const std::function<bool(std::string_view)>& enough);
  // Between head() and start(): takes more of a pipe into a temporary file, for the sake of whoever
  // feeds it. Returns false at its end.
  bool read_ahead();
  // Settles the layout, and counts what stands above the records. With `numbers_lines`, each piece
  // knows its first line, at the cost of a pass over it.
  void start(const Format& format, Batch& batch, const Flush& flush, bool numbers_lines);

  // The rest may be called only after start().
  const Decoder& decoder() const {
    assert(decoder_);
    return *decoder_;
  }
  // Known for a plain file. Otherwise one read() at a time is allowed, until a chunk is the last.
  std::optional<uint64_t> block_count() const;
  // Each block must be asked for once. The chunk lives in `buffer`, and may be empty.
  Piece read(uint64_t block, Bytes& buffer);
  uint64_t bytes_consumed() const { return consumed_; }

 private:
  bool read_more_head();
  void skip_lines();
  bool skip_blank_lines();
  void skip(size_t size);
  [[noreturn]] void fail_too_long() const;
  bool fill_from_file(uint64_t block, Bytes& buffer);
  bool fill_from_stream(Bytes& buffer);
  bool has_records_after(uint64_t offset) const;
  void watch_quote_past_end();
  void close();

  const Input& input_;
  const ReadSettings& settings_;
  std::unique_ptr<Source> source_;  // closed as early as can be: descriptors may be few
  SpooledSource* spool_ = nullptr;  // the source, once it has been read ahead
  bool is_sheet_;
  std::unique_ptr<Decoder> decoder_;
  Bytes head_;                // the text that has been read so far, less the skipped lines
  size_t head_used_ = 0;      // how much of the head is preamble, or has gone into blocks
  uint64_t head_offset_ = 0;  // of the head in the input's text
  SkippedLines skipped_;
  uint64_t begin_ = 0;           // of the records that are to be read, in the input's text
  std::optional<uint64_t> end_;  // known for a plain file
  std::atomic<uint64_t> consumed_ = 0;

  Sequencer sequencer_;  // guards the members below
  std::optional<ChunkCutter> cutter_;
  bool has_failed_ = false;  // an earlier block has, so the later ones cannot be cut
};

}  // namespace mrclean
