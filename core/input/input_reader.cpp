#include "core/input/input_reader.h"

#include <algorithm>
#include <exception>

#include "core/base/error.h"

namespace mrclean {
namespace {

// Room before a block for the start of its first record.
constexpr size_t headroom = 4096;
constexpr size_t head_step = size_t{32} << 10;
constexpr size_t head_limit = 2 * record_limit;

Error record_too_long() {
  return failure(
      "a record is longer than the limit of {} MiB; is this text with line ends? "
      "(UTF-16 needs --encoding)",
      record_limit >> 20);
}

// Counts each line of `text` as a title, or as blank.
void drop_titles(std::string_view text, Batch& batch) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const auto number = static_cast<uint32_t>(batch.tally().lines++);
    batch.skip(line, number, is_blank(line) ? Reason::blank : Reason::title);
  }
}

void drop_header(std::string_view text, Batch& batch) {
  if (text.empty()) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  batch.skip(text, static_cast<uint32_t>(batch.tally().lines), Reason::header);
  batch.tally().lines += count_line_ends(text) + 1;
}

}  // namespace

InputReader::InputReader(const Input& input, const ReadSettings& settings, ThreadPool& pool)
    : input_(input),
      settings_(settings),
      source_(open_source(input, settings.encoding, pool.failed())),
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

void InputReader::skip_lines() {
  while (lines_skipped_ < settings_.skip_lines) {
    std::string_view rest = head_.view().substr(head_used_);
    if (take_line(rest).size() > record_limit) {
      throw failure("{}:{}: {}", input_.name, lines_skipped_ + 1, record_too_long().what());
    }
    if (rest.empty() && read_more_head()) continue;  // the line, or its end, may go on
    if (head_used_ == head_.size()) return;
    head_used_ = head_.size() - rest.size();
    ++lines_skipped_;
  }
}

Head InputReader::head(const std::function<bool(std::string_view)>& enough) {
  head_.room(0);
  skip_lines();
  const auto text = [&] { return head_.view().substr(head_used_, head_limit); };
  while (text().size() < head_limit && !enough(text()) && read_more_head()) {
  }
  if (text().size() == head_limit && std::ranges::none_of(text(), is_line_end) && !enough(text())) {
    throw failure("{}:{}: {}", input_.name, settings_.skip_lines + 1, record_too_long().what());
  }
  return {input_.name, text()};
}

void InputReader::start(const Format& format, Batch& batch, bool numbers_lines) {
  decoder_ = format.open(head([&](std::string_view text) { return format.has_first_rows(text); }));
  const size_t titles_end = head_used_ + decoder_->preamble.titles_end;
  begin_ = records_start_ = head_used_ += decoder_->preamble.end;
  if (input_.counts_preamble) {
    drop_titles(head_.view().substr(0, titles_end), batch);
    drop_header(head_.view().substr(titles_end, head_used_ - titles_end), batch);
    batch.settle_discards();
  }
  numbers_lines_ = numbers_lines;
  next_line_ = batch.tally().lines;
  if (source_) end_ = source_->size();
  if (input_.narrow) {
    const auto all = end_ ? std::optional(ByteRange{begin_, *end_}) : std::nullopt;
    if (const auto range = input_.narrow(*decoder_, source_.get(), all)) {
      begin_ = range->begin;
      end_ = range->end;
    }
  }
  carry_offset_ = begin_;
  if (end_) head_ = {};
}

std::optional<uint64_t> InputReader::block_count() const {
  if (!end_) return std::nullopt;
  if (!input_.counts_preamble && begin_ == end_) return 0;
  return (*end_ - begin_) / settings_.chunk_size + 1;
}

// Reads a block into the buffer, after the headroom, and returns whether it is the last.
bool InputReader::fill(uint64_t block, Bytes& buffer) {
  buffer.resize(headroom);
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
  if (got == 0 && source_) got = source_->read(out, wanted);
  buffer.end_at(out + got);
  return got == 0;
}

// Only the first record of the text can be long: the others lie within one block.
void InputReader::check_record_limit(std::string_view text, bool last) const {
  if (text.size() <= record_limit) return;
  const size_t with_line_end = record_limit + (text[record_limit] == '\r' ? 2 : 1);
  if (text.size() < with_line_end || (last && text.substr(record_limit) == "\r")) return;
  if (decoder_->whole_records(text.substr(0, with_line_end), carry_offset_ == records_start_) ==
      0) {
    throw LineError(0, record_too_long());
  }
}

InputReader::Piece InputReader::cut(Bytes& buffer, bool last) {
  const bool in_place = carry_.size() <= headroom;
  std::string_view text;
  if (in_place) {
    text = buffer.view().substr(headroom - carry_.size());
    carry_.view().copy(buffer.data() + headroom - carry_.size(), carry_.size());
  } else {
    carry_.append(buffer.view().substr(headroom));
    text = carry_.view();
  }
  check_record_limit(text, last);
  const bool first = carry_offset_ == records_start_;
  const size_t size = last ? text.size() : decoder_->whole_records(text, first);
  const Piece piece{{text.substr(0, size), first, last}, carry_offset_, next_line_};
  if (numbers_lines_) next_line_ += decoder_->count_lines(piece.chunk.text);
  carry_offset_ += size;
  if (!in_place && size == 0) return piece;
  if (!in_place) buffer.swap(carry_);
  carry_.clear();
  carry_.append(text.substr(size));
  return piece;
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
    if (!broken_) attempt([&] { piece = cut(buffer, last); });
    broken_ |= static_cast<bool>(failure);
    if (source_) consumed_ = end_ ? carry_offset_ - begin_ : source_->bytes_consumed();
    if (!last) return;
    close();
    head_ = carry_ = {};
  });
  if (failure) std::rethrow_exception(failure);
  return piece;
}

}  // namespace mrclean
