// The engine, with steps and sinks made for the purpose.

#include <doctest/doctest.h>

#include <array>
#include <map>

#include "core/collect/collectors.h"
#include "core/engine/engine.h"
#include "core/engine/row_writer.h"
#include "core/engine/write_queue.h"
#include "formats/lines.h"
#include "tests/support/temp_folder.h"

using namespace mrclean;

namespace {

struct Recorder final : Output, Observer {
  void write(std::string_view bytes) override { text += bytes; }
  void finish() override {}
  void publish() override {}
  bool wants_discards() const override { return true; }
  PendingWrite on_result(const ChunkResult& result) override {
    for (const Discard& each : result.discards)
      discards += fmt::format("{}:{} ", each.origin.line + 1, each.raw);
    return [] {};
  }
  void on_input(size_t /*input*/, const Tally& /*tally*/,
                std::span<const std::string> /*notes*/) override {}

  std::string text;
  std::string discards;
  Tally tally;
};

// A job on the lines 1 to `count`, which are in slot 0.
struct Fixture {
  explicit Fixture(int count) {
    for (int i = 1; i <= count; ++i) lines += fmt::format("{}\n", i);
    job.format = std::make_unique<RawLinesFormat>(job.add_slot("line"));
  }

  void drop_ending_in(char digit) {
    job.add(make_step([digit](Batch& batch) {
      batch.sift([&](Row row) {
        return Verdict{batch.text(0)[row].text().ends_with(digit) ? Reason::check : Reason::none};
      });
    }));
  }

  Recorder run(size_t threads, size_t chunk_size, size_t memory = 1 << 20) {
    job.end_in(make_row_writer(make_line_encoder(0)));
    ThreadPool pool(threads);
    InputSet inputs(list_inputs(std::array{folder.write("in", lines)}), {"", 0, chunk_size}, pool);
    Recorder recorder;
    Progress progress;
    ResultWriter writer(recorder, "", false);
    Engine engine(job, {pool, memory, folder.path()}, recorder, progress);
    engine.read(inputs, writer);
    for (size_t stage = 1; stage < job.stages.size(); ++stage) engine.drain(stage, writer);
    recorder.tally = engine.tally();
    return recorder;
  }

  TempFolder folder;
  std::string lines;
  Job job;
};

Carried only(Slots slots) { return std::make_shared<Slots>(std::move(slots)); }

// Makes as many rows of each as its number says.
struct Repeat final : Step {
  void apply(Batch& /*batch*/) const override {}
  bool pass_on(Batch& batch, Downstream& next) const override {
    Batch& out = next.spare_batch();
    const auto flush = [&] {
      out.seal();
      next.push(out);
      out.clear();
    };
    for (const Row row : batch.rows()) {
      const uint64_t count = std::stoul(std::string(batch.text(0)[row].text()));
      for (uint64_t part = 0; part < count; ++part) {
        out.column(0)[out.size()] = batch.text(0)[row];
        out.add_row(next.next_part(batch.position(row)), batch.record(row));
        if (out.room() == 0) flush();
      }
    }
    flush();
    return true;
  }
};

}  // namespace

TEST_CASE("chunks are committed in order, with true line numbers") {
  for (const size_t threads : {1, 5}) {
    Fixture fixture(3000);
    fixture.drop_ending_in('7');
    std::string text;
    std::string discards;
    for (int i = 1; i <= 3000; ++i)
      i % 10 == 7 ? discards += fmt::format("{0}:{0} ", i) : text += fmt::format("{}\n", i);
    const Recorder recorder = fixture.run(threads, 50);
    CHECK(recorder.text == text);
    CHECK(recorder.discards == discards);
    CHECK(recorder.tally[Reason::check].count == 300);
    CHECK(recorder.tally[Reason::check].first->line == 6);
  }
}

TEST_CASE("a later stage's discards come after the first's, with their origins") {
  Fixture fixture(30);
  Job& job = fixture.job;
  const OriginSlots origins{job.add_slot(), job.add_slot()};
  fixture.drop_ending_in('7');
  job.add(make_step([origins](Batch& batch) { batch.store_origins(origins); }));
  job.collect(make_sort({{0, KeyOrder::natural, true}}, only({0, origins.origin, origins.raw})));
  job.stages.back().origins = origins;
  job.numbers_lines = true;
  fixture.drop_ending_in('2');
  const Recorder recorder = fixture.run(3, 8, 2048);
  CHECK(recorder.discards == "7:7 17:17 27:27 22:22 12:12 2:2 ");
  CHECK(recorder.text.starts_with("30\n29\n28\n26\n"));
  CHECK(recorder.tally.later_rejections == std::map<uint32_t, uint64_t>{{0, 3}});
}

TEST_CASE("a step may add more rows than a batch holds, and they keep their order") {
  Fixture fixture(400);
  fixture.job.add(std::make_unique<Repeat>());
  fixture.job.collect(make_sort({}, only({0})));
  std::string text;
  for (int i = 1; i <= 400; ++i) {
    for (int part = 0; part < i; ++part) text += fmt::format("{}\n", i);
  }
  CHECK(fixture.run(4, 100, 64 << 10).text == text);
}

TEST_CASE("a collector carries its state from shard to shard") {
  Fixture fixture(20000);
  fixture.job.collect(make_best_rows({{}, {}, 15000, false}, only({0})));
  const Recorder recorder = fixture.run(4, 1000, 32 << 10);
  CHECK(recorder.text == fixture.lines.substr(0, fixture.lines.find("15001")));
  CHECK(recorder.tally.count(Reason::filter) == 5000);
}

TEST_CASE("of several failures, the earliest is thrown, with its line") {
  Fixture fixture(3000);
  fixture.job.add(make_step([](Batch& batch) {
    for (const Row row : batch.rows()) {
      if (batch.text(0)[row].text().ends_with("00"))
        throw LineError(batch.record(row).line, failure("round"));
    }
  }));
  CHECK_THROWS_WITH(fixture.run(6, 20), (fixture.folder.path("in") + ":100: round").c_str());
}

TEST_CASE("a write that would wait is left to the writer, while there is room") {
  Bytes first("a");
  Bytes second("b");
  Bytes third("c");
  WriteQueue queue(second.capacity());
  std::string written;
  const auto write_of = [&](const Bytes& text) {
    return [&written, view = text.view()] { written += view; };
  };
  queue.run(
      [&] {
        queue.run(write_of(second), second);
        second.append("reused");
        queue.run(write_of(third), third);
        written += first.view();
      },
      first);
  CHECK(written == "cab");
}
