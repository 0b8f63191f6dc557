#include "core/input/input_reader.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <tuple>

#include "core/base/lines.h"

namespace mrclean {
namespace {

constexpr size_t head_step = size_t{32} << 10;
constexpr size_t head_limit = 2 * record_limit;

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
  const size_t wanted = std::max(head_step, head_.size() / 2);
  const size_t got = source_->read(head_.room(wanted), wanted);
  head_.resize(head_.size() + got);
  if (got == 0) close();
  return got > 0;
}

void InputReader::skip(size_t size) {
  skipped_.add(head_.view().substr(0, size));
  std::memmove(head_.data(), head_.data() + size, head_.size() - size);
  head_.resize(head_.size() - size);
  head_offset_ += size;
}

void InputReader::fail_too_long() const {
  throw LineError(input_.name, skipped_.count(), record_too_long());
}

void InputReader::skip_lines() {
  for (bool has_more = true; has_more && skipped_.count() < settings_.skip_lines;) {
    has_more = read_more_head();
    if (std::string_view rest = head_.view(); take_line(rest).size() > record_limit)
      fail_too_long();
    const std::string_view lines =
        head_.view().substr(0, has_more ? size_of_ended_lines(head_.view()) : head_.size());
    const uint64_t wanted = settings_.skip_lines - skipped_.count();
    std::string_view rest = lines.substr(count_line_ends(lines) < wanted ? lines.size() : 0);
    for (uint64_t count = 0; count < wanted && !rest.empty(); ++count) take_line(rest);
    skip(lines.size() - rest.size());
  }
}

// A long run of them would crowd the first rows out of the head. Returns whether that is all so
// far.
bool InputReader::skip_blank_lines() {
  const size_t blank = find_first(head_.view(), [](Lanes bytes) {
    return (bytes != '\n') & (bytes != '\r') & (bytes != ' ') & (bytes != '\t');
  });
  if (blank < head_.size()) return false;
  if (head_.size() >= head_step) skip(size_of_ended_lines(head_.view()));
  return head_.size() < head_limit;
}

Head InputReader::head(const std::function<bool(std::string_view)>& enough) {
  head_.room(0);
  skip_lines();
  const auto text = [&] { return head_.view().substr(0, head_limit); };
  for (bool more = !enough(text()); more && read_more_head();)
    more = skip_blank_lines() || (text().size() < head_limit && !enough(text()));
  if (text().size() == head_limit && std::ranges::none_of(text(), is_line_end) && !enough(text()))
    fail_too_long();
  return {input_.name, text(), is_sheet_, input_.inner_path};
}

bool InputReader::read_ahead() {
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
  const auto all = end_ ? std::optional(ByteRange{begin_, *end_}) : std::nullopt;
  const auto range = input_.narrow ? input_.narrow(*decoder_, source_.get(), all) : std::nullopt;
  const bool reads_to_end =
      !range || !end_ || (range->begin < range->end && !has_records_after(range->end));
  if (range) std::tie(begin_, end_) = std::pair(range->begin, range->end);
  cutter_.emplace(*decoder_, ChunkCutter::Start{
                                 begin_, begin_ == records_start,
                                 numbers_lines ? std::optional(batch.tally().lines) : std::nullopt,
                                 reads_to_end, settings_.skip_last});
  if (end_) head_ = {};
}

// Anything but blank lines and the rows that are dropped at the end of an input.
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
  if (!end_) return std::nullopt;
  if (!input_.counts_preamble && begin_ == end_) return 0;
  return (*end_ - begin_) / settings_.chunk_size + 1;
}

// Reads a block into the buffer, after the headroom, and returns whether it is the last.
bool InputReader::fill(uint64_t block, Bytes& buffer) {
  buffer.resize(ChunkCutter::headroom);
  // Each read of a full pipe wakes its feeder, so fewer reads mean fewer switches between the two.
  const size_t wanted = settings_.chunk_size * (input_.regular || end_ ? 1 : 2);
  char* out = buffer.room(wanted);
  if (end_) {
    const uint64_t offset = begin_ + block * wanted;
    const size_t size = std::min<uint64_t>(wanted, *end_ - offset);
    buffer.end_at(out + source_->read_at(out, size, offset));
    return block + 1 == block_count();
  }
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

// Whoever reads the records after ours cannot know of the quote.
void InputReader::watch_quote_past_end() {
  Bytes text;
  for (uint64_t offset = end_.value_or(0);
       end_ && cutter_->has_open_quote() && offset < source_->size(); offset += text.size()) {
    text.resize(record_limit);
    text.resize(source_->read_at(text.data(), text.size(), offset));
    if (const size_t lines = decoder_->lines_if_quote_is_open(text.view()); lines > 0)
      text.resize(lines);
    cutter_->watch_open_quote(text.view());
  }
}

InputReader::Piece InputReader::read(uint64_t block, Bytes& buffer) {
  Piece piece{{{}, false, false}};
  std::exception_ptr failure;
  // A block that fails still takes its turn, or the blocks after it would wait for ever.
  const auto attempt = [&](auto action) {
    try {
      if (!failure) action();
    } catch (const Error&) {
      failure = std::current_exception();
    }
  };
  bool last = false;
  attempt([&] { last = fill(block, buffer); });
  sequencer_.in_turn(block, [&] {
    if (!broken_) attempt([&] { piece = cutter_->cut(buffer, last); });
    if (!broken_ && last) attempt([&] { watch_quote_past_end(); });
    broken_ |= static_cast<bool>(failure);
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
