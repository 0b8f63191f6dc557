#include "core/input/input_reader.h"

#include <algorithm>
#include <cstring>
#include <exception>

#include "core/base/lines.h"

namespace mrclean {
namespace {

// The head is read in steps of at least this size. Only the first is shorter, since a look at the
// header is all that planning wants of most later inputs.
constexpr size_t head_step = size_t{32} << 10;
constexpr size_t first_head_step = size_t{2} << 10;
constexpr size_t head_limit = 2 * record_limit;

// Returns all of padded text if it has no more than `count` lines.
size_t size_of_first_lines(std::string_view text, uint64_t count) {
  if (count_line_ends(text) < count) return text.size();
  std::string_view rest = text;
  for (uint64_t line = 0; line < count; ++line) take_line(rest);
  return text.size() - rest.size();
}

}  // namespace

InputReader::InputReader(const Input& input, const ReadSettings& settings, ThreadPool& pool)
    : input_(input),
      settings_(settings),
      source_(open_source(input, settings, pool.failed())),
      is_sheet_(source_->is_sheet()),
      skipped_(settings.spill_folder),
      sequencer_(pool) {}

void InputReader::close() {
  if (source_ && !end_) consumed_ = source_->bytes_consumed();
  source_.reset();
}

bool InputReader::read_more_head() {
  if (!source_) return false;
  const bool is_first_step = head_.empty() && head_offset_ == 0;
  const size_t wanted = is_first_step ? first_head_step : std::max(head_step, head_.size() / 2);
  const size_t got = source_->read(head_.room(wanted), wanted);
  head_.resize(head_.size() + got);
  if (got == 0) close();
  return got > 0;
}

// Takes whole lines off the start of the head.
void InputReader::skip(size_t size) {
  assert(size <= head_.size());
  skipped_.add(head_.view().substr(0, size));
  std::memmove(head_.data(), head_.data() + size, head_.size() - size);
  head_.resize(head_.size() - size);
  head_offset_ += size;
}

void InputReader::fail_too_long() const {
  throw LineError(input_.name, skipped_.count(), record_too_long());
}

// Takes the lines of --skip off the head, without ever holding many of them.
void InputReader::skip_lines() {
  bool has_more = true;
  while (has_more && skipped_.count() < settings_.skip_lines) {
    has_more = read_more_head();
    const std::string_view text = head_.view();
    std::string_view unused = text;
    if (take_line(unused).size() > record_limit) fail_too_long();
    const std::string_view lines = has_more ? text.substr(0, size_of_ended_lines(text)) : text;
    skip(size_of_first_lines(lines, settings_.skip_lines - skipped_.count()));
  }
}

// A long run of blank lines would crowd the first rows out of the head, so it is skipped. Returns
// whether the head is all blank so far, and may grow.
bool InputReader::skip_blank_lines() {
  const size_t blank = find_first(head_.view(), [](Lanes bytes) {
    return (bytes != '\n') & (bytes != '\r') & (bytes != ' ') & (bytes != '\t');
  });
  if (blank < head_.size()) return false;
  if (head_.size() >= head_step) skip(size_of_ended_lines(head_.view()));
  return head_.size() < head_limit;
}

Head InputReader::head(const std::function<bool(std::string_view)>& enough) {
  assert(!decoder_);
  head_.room(0);  // so that even an empty head is padded
  skip_lines();
  const auto text = [&] { return head_.view().substr(0, head_limit); };
  const auto is_full = [&] { return head_.size() >= head_limit; };
  bool wants_more = !enough(text());
  while (wants_more && read_more_head()) {
    const bool is_all_blank = skip_blank_lines();
    wants_more = is_all_blank || (!is_full() && !enough(text()));
  }
  if (is_full() && std::ranges::none_of(text(), is_line_end) && !enough(text())) fail_too_long();
  return {input_.name, text(), is_sheet_, input_.inner_path};
}

bool InputReader::read_ahead() {
  assert(!decoder_);
  if (!source_ || input_.regular) return false;
  if (spool_ == nullptr) {
    auto spooled = std::make_unique<SpooledSource>(std::move(source_), settings_.temporary_folder);
    spool_ = spooled.get();
    source_ = std::move(spooled);
  }
  return spool_->read_ahead();
}

void InputReader::start(const Format& format, Batch& batch, const Flush& flush,
                        bool numbers_lines) {
  decoder_ = format.open(head([&](std::string_view text) { return format.has_first_rows(text); }));
  head_used_ = decoder_->preamble.marks + decoder_->preamble.end;
  begin_ = head_offset_ + head_used_;
  const uint64_t records_start = begin_;
  if (input_.counts_preamble) {
    skipped_.enter(batch, flush);
    drop_preamble(head_.view(), *decoder_, batch, flush);
  }
  if (source_) end_ = source_->size();

  bool has_footer = true;
  if (input_.narrow) {
    const auto all = end_ ? std::optional(ByteRange{begin_, *end_}) : std::nullopt;
    if (const std::optional<ByteRange> range = input_.narrow(*decoder_, source_.get(), all)) {
      if (all) has_footer = range->begin < range->end && !has_records_after(range->end);
      begin_ = range->begin;
      end_ = range->end;
    }
  }
  const ChunkCutter::Start first_chunk{
      .offset = begin_,
      .is_first = begin_ == records_start,
      .line = numbers_lines ? std::optional(batch.tally().lines) : std::nullopt,
      .has_footer = has_footer,
      .footer_records = settings_.skip_last};
  cutter_.emplace(*decoder_, first_chunk);
  if (end_) head_ = {};  // a file's blocks are all read from the file
}

// Whether the file has anything after `offset` but blank lines and the rows that are dropped at the
// end of an input.
bool InputReader::has_records_after(uint64_t offset) const {
  constexpr size_t window = size_t{16} << 10;
  Bytes text;
  while (offset < *end_) {
    text.resize(window);
    text.resize(source_->read_at(text.data(), window, offset));
    const bool is_last = offset + window >= *end_;
    const size_t size = is_last ? text.size() : size_of_ended_lines(text.view());
    const std::string_view lines = text.view().substr(0, size);
    const std::string_view rows = lines.substr(0, decoder_->size_without_empty_rows(lines));
    if (size == 0 || rows.find_first_not_of(" \t\r\n") != rows.npos) return true;
    offset += size;
  }
  return false;
}

std::optional<uint64_t> InputReader::block_count() const {
  assert(decoder_);
  if (!end_) return std::nullopt;
  if (!input_.counts_preamble && begin_ == end_) return 0;
  return (*end_ - begin_) / settings_.chunk_size + 1;
}

// Appends a block to the buffer, and returns whether it is the last.
bool InputReader::fill_from_file(uint64_t block, Bytes& buffer) {
  assert(block < block_count());
  const uint64_t offset = begin_ + block * settings_.chunk_size;
  const size_t size = std::min<uint64_t>(settings_.chunk_size, *end_ - offset);
  char* out = buffer.room(settings_.chunk_size);
  buffer.end_at(out + source_->read_at(out, size, offset));
  return block + 1 == block_count();
}

// Appends what is left of the head, or else what has arrived. Returns whether the input has ended.
bool InputReader::fill_from_stream(Bytes& buffer) {
  // Each read of a full pipe wakes its feeder, so fewer reads mean fewer switches between the two.
  const size_t wanted = settings_.chunk_size * (input_.regular ? 1 : 2);
  char* out = buffer.room(wanted);
  size_t got = head_.view().copy(out, wanted, head_used_);
  head_used_ += got;
  if (head_used_ == head_.size()) {
    head_ = Bytes();
    head_used_ = 0;
  }
  if (got == 0 && source_) got = source_->read(out, wanted);
  buffer.end_at(out + got);
  return got == 0;
}

// If only a part of a file is read here, whoever reads the next part cannot know of a quote that is
// still open. So this reader looks on until it is known whether the quote closes.
void InputReader::watch_quote_past_end() {
  if (!end_) return;
  Bytes text;
  uint64_t offset = *end_;
  while (cutter_->has_open_quote() && offset < source_->size()) {
    text.resize(record_limit);
    text.resize(source_->read_at(text.data(), text.size(), offset));
    const size_t lines = decoder_->lines_if_quote_is_open(text.view());
    if (lines > 0) text.resize(lines);
    cutter_->watch_open_quote(text.view());
    offset += text.size();
  }
}

InputReader::Piece InputReader::read(uint64_t block, Bytes& buffer) {
  assert(decoder_);
  // A block that fails must still take its turn, or the blocks after it would wait for ever.
  std::exception_ptr failure;
  bool last = false;
  RecordFinder prescanned;
  try {
    buffer.resize(ChunkCutter::headroom);
    last = end_ ? fill_from_file(block, buffer) : fill_from_stream(buffer);
    if (!last) prescanned = prescan_block(*decoder_, buffer.view().substr(ChunkCutter::headroom));
  } catch (const Error&) {
    failure = std::current_exception();
  }

  Piece piece{.chunk = {.text = {}, .first = false, .last = false}};
  sequencer_.in_turn(block, [&] {
    try {
      if (!failure && !has_failed_) {
        piece = cutter_->cut(buffer, last, prescanned);
        if (last) watch_quote_past_end();
      }
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (failure) has_failed_ = true;
    if (source_) consumed_ = end_ ? cutter_->offset() - begin_ : source_->bytes_consumed();
    if (!last) return;
    close();
    head_ = {};
    cutter_.reset();
  });
  if (failure) std::rethrow_exception(failure);
  return piece;
}

}  // namespace mrclean
