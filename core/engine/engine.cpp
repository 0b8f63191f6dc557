#include "core/engine/engine.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "core/engine/steady_shards.h"

namespace mrclean {
namespace {

// Steps find discards out of order, and the chunk that they point into is about to be reused.
void settle_discards(Parcel& parcel) {
  std::ranges::sort(parcel.discards, {}, [](const Discard& each) { return each.raw.data(); });
  size_t size = 0;
  for (const Discard& discard : parcel.discards) size += discard.raw.size();
  char* next = parcel.discarded_text.room(size);
  for (Discard& discard : parcel.discards) {
    discard.raw = {next, discard.raw.copy(next, discard.raw.size())};
    next += discard.raw.size();
  }
}

[[noreturn]] void throw_at(const std::exception_ptr& failure, const ReadObserver& observer,
                           const Input& input, uint64_t line) {
  try {
    std::rethrow_exception(failure);
  } catch (const LineError& error) {
    if (!observer.knows_line_numbers()) throw LineError(line + error.line(), error);
    throw placed(error, input, line);
  }
}

double total_size(std::span<const Input> inputs) {
  if (!std::ranges::all_of(inputs, &Input::regular)) return 0;
  double size = 0;
  for (const Input& input : inputs) size += static_cast<double>(input.size);
  return size;
}

}  // namespace

Error placed(const LineError& error, const Input& input, uint64_t first_line) {
  return {error.status(),
          fmt::format("{}:{}: {}", input.name, first_line + error.line() + 1, error.what())};
}

Engine::Engine(Job& job, const Workspace& space, Progress& progress, std::optional<KeyRange> range)
    : job_(job), crew_(space.crew), progress_(progress), range_(range) {
  for (size_t i = 0; i < crew_.size(); ++i) workers_.push_back({Batch(job.slot_names.size()), {}});
  // A worker that stops to sort a run holds up the commit, and the others must be able to go on.
  most_waiting_bytes_ = crew_.size() * (size_t{1} << 20);
  if (!job.collectors.empty()) most_waiting_bytes_ += space.memory / 128;
  // At most two collectors hold records at once: one being emptied and one being filled.
  Workspace share = space;
  if (job.collectors.size() > 1) share.memory /= 2;
  // A shard's number makes the upper half of a position.
  if (range) first_shard_ = share.first_shard = first_position(range->index, range->count) >> 32;
  for (const auto& collector : job.collectors) collector->start(share);
}

// Takes the worker's batch to a collector or, past the last, to the encoder.
void Engine::send(size_t worker, size_t collector, Parcel& parcel) {
  Batch& batch = workers_[worker].batch;
  if (collector < job_.collectors.size()) {
    job_.collectors[collector]->add(worker, batch);
  } else if (!batch.rows().empty()) {
    std::array<size_t, Batch::most_rows> ends;
    job_.encoder->encode(batch, parcel.text, ends.data());
    parcel.tally.rows_out += batch.rows().size();
  }
  batch.clear();
}

void Engine::end_rows(size_t collector) {
  if (collector >= job_.collectors.size()) return;
  crew_.for_each_worker([&](size_t worker) { job_.collectors[collector]->end_rows(worker); });
}

void Engine::read_chunk(size_t worker, InputSet& inputs, ChunkQueue& queue,
                        ChunkQueue::Ticket& ticket, bool keep_discards) {
  Batch& batch = workers_[worker].batch;
  Bytes& buffer = workers_[worker].buffer;
  Parcel& parcel = *ticket.parcel;
  batch.clear();
  batch.count_into(parcel.tally, keep_discards ? &parcel.discards : nullptr);
  InputReader& reader = inputs.reader(ticket.input);
  if (ticket.step == 0) {
    reader.start(*job_.format, buffer, batch);
    const std::optional<uint64_t> blocks = reader.block_count();
    return queue.release(ticket, blocks ? std::optional(*blocks + 1) : std::nullopt);
  }
  const InputReader::Piece piece = reader.read(ticket.step - 1, buffer);
  parcel.input_consumed = reader.bytes_consumed();
  queue.release(ticket, piece.chunk.last ? std::optional(ticket.step + 1) : std::nullopt);
  if (piece.chunk.text.empty() && !piece.chunk.last) return;

  uint64_t position = inputs.first_position(ticket.input) + piece.offset;
  const Flush flush = [&] {
    parcel.tally.read += batch.size();
    batch.seal(position);
    position += batch.size();
    for (const auto& step : job_.steps) step->apply(batch);
    send(worker, 0, parcel);
  };
  parcel.tally.lines = reader.decoder().decode(piece.chunk, batch, flush);
  flush();
}

void Engine::read(InputSet& inputs, ParcelWriter& writer, ReadObserver& observer) {
  const double size = total_size(inputs.list());
  uint64_t earlier_inputs = 0;
  Tally so_far;
  ChunkQueue queue(inputs.list(), crew_, most_waiting_bytes_,
                   [&](size_t input, Parcel& parcel, bool ends_input) {
                     if (parcel.failure)
                       throw_at(parcel.failure, observer, inputs.list()[input], so_far.lines);
                     observer.on_discards(input, so_far.lines, parcel.discards);
                     writer.reserve(parcel)();
                     so_far.append(parcel.tally);
                     progress_.bytes = earlier_inputs + parcel.input_consumed;
                     if (size > 0) progress_.done = static_cast<double>(progress_.bytes) / size;
                     if (!ends_input) return;
                     observer.on_input(input, so_far, inputs.reader(input).decoder().notes);
                     tally_.add_input(std::exchange(so_far, {}), input);
                     earlier_inputs = progress_.bytes;
                     inputs.close(input);
                   });
  crew_.run([&](size_t worker) {
    while (std::optional<ChunkQueue::Ticket> ticket = queue.take()) {
      try {
        read_chunk(worker, inputs, queue, *ticket, observer.wants_discards());
        settle_discards(*ticket->parcel);
      } catch (const Error&) {
        ticket->parcel->failure = std::current_exception();
        queue.release(*ticket, ticket->step + 1);
      }
      queue.finish(std::move(*ticket));
      if (observer.has_enough()) break;
    }
    workers_[worker].buffer = {};
  });
  end_rows(0);
}

void Engine::drain(size_t collector, ParcelWriter& writer) {
  progress_.done = 0;
  progress_.bytes = 0;
  progress_.phase = collector + 1;
  Collector& source = *job_.collectors[collector];
  std::vector<Parcel> parcels(crew_.size());
  Turnstile turnstile(crew_);
  std::mutex counting;
  uint64_t shards = 0;
  const auto pass_on = [&](size_t worker, uint64_t turn, const auto& emit) {
    Parcel& parcel = parcels[worker];
    Batch& batch = workers_[worker].batch;
    batch.count_into(parcel.tally);
    const Flush flush = [&] {
      batch.seal(0);
      send(worker, collector + 1, parcel);
    };
    Outlet outlet{batch, flush, parcel};
    emit(outlet);
    flush();
    // Only output has an order to keep, and only settling its place takes turns.
    if (collector + 1 == job_.collectors.size()) {
      PendingWrite write;
      turnstile.in_turn(turn, [&] { write = writer.reserve(parcel); });
      write();
    }
    const std::lock_guard lock(counting);
    tally_.append(parcel.tally);
    ++shards;
    parcel.clear();
  };
  const Sorter::Visit visit = [&](size_t worker, Shard shard) {
    const uint64_t turn = std::exchange(shard.index, first_shard_ + shard.index);
    pass_on(worker, turn, [&](Outlet& outlet) { source.emit(shard, outlet); });
    progress_.bytes += shard.size;
    progress_.done = static_cast<double>(progress_.bytes) / static_cast<double>(shard.total_size);
  };
  if (range_ && collector + 1 < job_.collectors.size()) {
    merge_into_steady_shards(source.sorter(), visit);
  } else {
    source.sorter().merge(visit);
  }
  source.count_removed(source.sorter().removed(), tally_);
  if (shards == 0 && !(range_ && range_->count > 1)) {
    pass_on(0, 0, [&](Outlet& outlet) { source.emit_without_rows(outlet); });
  }
  end_rows(collector + 1);
}

}  // namespace mrclean
