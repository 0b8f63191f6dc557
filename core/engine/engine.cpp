#include "core/engine/engine.h"

#include <algorithm>
#include <cassert>
#include <deque>
#include <exception>

// A stage's work comes in pieces: chunks of the inputs, or shards of a collector. Any worker takes
// a piece through its Pipeline into a ChunkResult. Results are then committed in order, which adds
// up their counts and reserves their places in the files. The writing itself comes after the turn.
namespace mrclean {
namespace {

constexpr size_t mebibyte = size_t{1} << 20;

// Throws a chunk's failure, with its line counted from the start of the input.
[[noreturn]] void throw_at(const std::exception_ptr& failure, const Input& input,
                           uint64_t first_line) {
  try {
    std::rethrow_exception(failure);
  } catch (const LineError& error) {
    throw LineError(input.name, first_line + error.line, error.cause);
  }
}

// Returns 0 if the size of any input is unknown.
double total_size(std::span<const Input> inputs) {
  if (!std::ranges::all_of(inputs, &Input::regular)) return 0;
  double size = 0;
  for (const Input& input : inputs) size += static_cast<double>(input.size);
  return size;
}

}  // namespace

Engine::Engine(const Job& job, const Workspace& space, Observer& observer, Progress& progress)
    : job_(job), pool_(space.pool), observer_(observer), progress_(progress), sink_space_(space) {
  // A worker that stops to sort a run holds up the commit, and the others must be able to go on.
  most_waiting_bytes_ = pool_.size() * mebibyte;
  if (job.stages.size() > 1) most_waiting_bytes_ += space.memory / 128;

  // A worker whose result is full must wait, so more room keeps wide output parallel.
  constexpr size_t most_for_each_worker = 128 * mebibyte;
  constexpr size_t results_for_each_worker = 4;
  constexpr size_t least_result = size_t{768} << 10;
  const size_t for_results = std::min(space.memory / 8, pool_.size() * most_for_each_worker);
  largest_result_ = std::max(for_results / results_for_each_worker / pool_.size(), least_result);
  sink_space_.memory -= for_results;
  sink_space_.input = {&text_read_, &progress.done};
  // At most two collectors hold records at once: one being emptied and one being filled.
  if (job.stages.size() > 2) sink_space_.memory /= 2;
  start_sinks(0);
}

void Engine::start_sinks(size_t first_stage) {
  for (size_t stage = first_stage; stage < job_.stages.size(); ++stage)
    job_.stages[stage].sink->start(sink_space_);
}

void Engine::Writes::run() const {
  rows();
  lists();
}

void Engine::Writes::run(WriteQueue& queue, ChunkResult& result) const {
  lists();
  // Only writes to one file would wait for each other.
  const bool spans_files = result.parts.size() > 1;
  if (spans_files) {
    rows();
  } else if (!result.text.empty()) {
    queue.run(rows, result.text);
  }
}

Engine::Writes Engine::reserve(const ChunkResult& result, ResultWriter& writer) {
  return {writer.reserve(result), observer_.on_result(result)};
}

void Engine::commit_early(const ChunkResult& result, ResultWriter& writer) {
  const WorkScope in_turn(Work::serial);
  reserve(result, writer).run();
}

size_t Engine::most_queued_bytes() const {
  constexpr size_t most_for_each_worker = 4 * mebibyte;
  return pool_.size() * std::min(2 * largest_result_, most_for_each_worker);
}

void Engine::end_rows(size_t stage) {
  pool_.for_each_worker([&](size_t worker) { job_.stages[stage].sink->end_rows(worker); });
}

void Engine::read_chunk(Pipeline& pipeline, Bytes& buffer, InputSet& inputs, ChunkQueue& queue,
                        ChunkQueue::Ticket& ticket) {
  ChunkResult& result = *ticket.result;
  result.input = inputs.number(ticket.input);
  result.input_consumed = 0;
  result.first_line = 0;
  Batch& batch = pipeline.begin_chunk(result, {ticket.input, ticket.step});
  InputReader& reader = inputs.reader(ticket.input);
  if (ticket.step == 0) {
    const Flush flush = [&] { pipeline.flush(); };
    reader.start(*job_.format, batch, flush, numbers_lines());
    const std::optional<uint64_t> blocks = reader.block_count();
    return queue.release(ticket, blocks ? std::optional(*blocks + 1) : std::nullopt);
  }

  const InputReader::Piece piece = [&] {
    // Several streams are read side by side.
    const bool is_only_stream = inputs.list().size() == 1 && !reader.block_count();
    const WorkScope reading(is_only_stream ? Work::streaming : Work::parallel);
    return reader.read(ticket.step - 1, buffer);
  }();
  result.input_consumed = reader.bytes_consumed();
  result.first_line = piece.first_line;
  queue.release(ticket, piece.chunk.last ? std::optional(ticket.step + 1) : std::nullopt);
  if (piece.chunk.text.empty() && piece.footer.empty() && !piece.chunk.last) return;

  text_read_ += piece.chunk.text.size();
  pipeline.set_lasting_text(piece.chunk.text);
  // A chunk has no more rows than bytes, so positions that begin at its offset never collide.
  uint64_t position = inputs.first_position(ticket.input) + piece.offset;
  const Flush flush = [&] {
    result.tally.read += batch.size();
    const uint64_t first = position;
    position += batch.size();
    pipeline.flush(first);
  };
  result.tally.lines = reader.decoder().decode(piece.chunk, batch, flush);
  drop_footer(piece.footer, reader.decoder(), batch, flush);
  flush();
}

void Engine::read(InputSet& inputs, ResultWriter& writer) {
  const double size = total_size(inputs.list());
  uint64_t earlier_inputs = 0;  // their bytes
  Tally so_far;                 // of the input that is being committed
  WriteQueue queued_writes(std::min(most_queued_bytes(), pool_.size() * mebibyte));
  const auto commit = [&](size_t input, ChunkResult& result, bool ends_input) {
    if (result.failure) throw_at(result.failure, inputs.list()[input], so_far.lines);
    assert(!numbers_lines() || result.tally.lines == 0 || result.first_line == so_far.lines);
    progress_.bytes = earlier_inputs + result.input_consumed;
    if (size > 0) progress_.done = static_cast<double>(progress_.bytes) / size;
    Writes writes = reserve(result, writer);
    so_far.append(result.tally, so_far.lines);
    if (ends_input) {
      observer_.on_input(result.input, so_far, inputs.reader(input).decoder().notes);
      tally_.append(std::exchange(so_far, {}));
      earlier_inputs = progress_.bytes;
      inputs.close(input);
    }
    return [&queued_writes, &result, writes = std::move(writes)] {
      writes.run(queued_writes, result);
    };
  };

  ChunkQueue queue(inputs.list(), pool_, most_waiting_bytes_, commit);
  StageRun stage_run(job_, 0, observer_, pool_, largest_result_);
  pool_.run([&](size_t worker) {
    Pipeline pipeline(stage_run, worker);
    Bytes buffer;
    while (std::optional<ChunkQueue::Ticket> ticket = queue.take()) {
      ticket->result->commit_early = [&] {
        queue.await_turn(*ticket);
        commit_early(*ticket->result, writer);
      };
      try {
        read_chunk(pipeline, buffer, inputs, queue, *ticket);
        pipeline.end_chunk(ticket->ends_input);
      } catch (const Error&) {
        ticket->result->failure = std::current_exception();
        queue.release(*ticket, ticket->step + 1);
      }
      queue.finish(std::move(*ticket));
    }
  });
  end_rows(0);
}

void Engine::drain(size_t stage, ResultWriter& writer, uint64_t first_position) {
  progress_.done = 0;
  progress_.bytes = 0;
  progress_.phase = stage;
  Collector& source = *job_.stages[stage].source;
  StageRun stage_run(job_, stage, observer_, pool_, largest_result_);
  std::deque<Pipeline> pipelines;
  for (size_t worker = 0; worker < pool_.size(); ++worker)
    pipelines.emplace_back(stage_run, worker);
  std::vector<ChunkResult> results(pool_.size());
  Sequencer carry_overs(pool_);
  Sequencer commits(pool_);
  WriteQueue queued_writes(most_queued_bytes());

  // `emit` fills a batch with rows, and flushes it whenever it is full.
  const auto run_and_commit = [&](size_t worker, uint64_t turn, const auto& emit) {
    ChunkResult& result = results[worker];
    result.input = Origin::none;
    result.commit_early = [&] {
      commits.await(turn);
      commit_early(result, writer);
    };
    Pipeline& pipeline = pipelines[worker];
    const Flush flush = [&] { pipeline.flush(); };
    emit(pipeline.begin_chunk(result, {.chunk = turn}), flush);
    flush();
    pipeline.end_chunk(/*ends_input=*/false);
    if (result.size() == 0) {
      commits.post(turn, [this, tally = std::move(result.tally)] { tally_.append(tally); });
    } else {
      // Only settling the text's place takes turns.
      Writes writes;
      commits.in_turn(turn, [&] {
        tally_.append(result.tally);
        writes = reserve(result, writer);
      });
      writes.run(queued_writes, result);
    }
    result.clear();
  };

  uint64_t next_position = first_position;
  uint64_t shard_count = 0;
  const auto visit = [&](size_t worker, Shard shard) {
    source.summarize(worker, shard);
    carry_overs.in_turn(shard.index, [&] {
      shard.first_position = next_position;
      next_position += shard.entries.size();
      ++shard_count;
      source.carry_over(worker, shard);
    });
    run_and_commit(worker, shard.index, [&](Batch& batch, const Flush& flush) {
      source.emit(worker, shard, batch, flush);
    });
    progress_.bytes += shard.size;
    progress_.done = static_cast<double>(progress_.bytes) / static_cast<double>(shard.total_size);
  };
  source.sorter().merge(visit, /*visits_spill=*/stage + 1 < job_.stages.size());
  source.count_removed(source.sorter().removed(), tally_);
  run_and_commit(0, shard_count, [&](Batch& batch, const Flush& flush) {
    source.emit_last(next_position, /*had_records=*/next_position != first_position, batch, flush);
  });
  end_rows(stage);
}

}  // namespace mrclean
