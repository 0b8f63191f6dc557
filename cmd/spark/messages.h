#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/session/settings.h"
#include "cmd/spark/wire.h"
#include "core/data/tally.h"
#include "core/engine/input_set.h"

// What the launcher and the workers say to each other. Spark and Python carry it unread.
namespace mrclean {

inline auto fields(SideCopy& it) { return std::tie(it.original, it.copy); }
inline auto fields(Split& it) { return std::tie(it.input, it.index); }
inline auto fields(Discard& it) {
  return std::tie(it.line, it.verdict.reason, it.verdict.blamed, it.raw);
}

// These two name every member, so that a new one cannot be left behind.
inline auto fields(Occurrence& it) {
  auto& [count, input, line, blamed, sample] = it;
  return std::tie(count, input, line, blamed, sample);
}
inline auto fields(Tally& it) {
  auto& [lines, read, out, of_nothing, merged, cut, reasons, signs, firsts, objects, found, seen] =
      it;
  return std::tie(lines, read, out, of_nothing, merged, cut, reasons, signs, firsts, objects, found,
                  seen);
}

}  // namespace mrclean

namespace mrclean::spark {

// A location is an absolute path that all machines share, or a URI of Hadoop's.
struct StoredFile {
  std::string name;  // of an input as messages show it; of output, the file that it is for
  std::string location;
  uint64_t size = 0;
};
inline auto fields(StoredFile& it) { return std::tie(it.name, it.location, it.size); }

// All that a worker needs to plan the job as the launcher did. It is shipped with the program.
struct JobSheet {
  static constexpr const char* file_name = "job";

  std::vector<std::string> words;  // the command line
  std::vector<SideCopy> side_copies;
  std::vector<StoredFile> inputs;
};
inline auto fields(JobSheet& it) { return std::tie(it.words, it.side_copies, it.inputs); }

enum class Goal : uint8_t {
  sample,   // pick keys of the next collector, and keep nothing
  shuffle,  // hand the next collector's records to Spark
  write,    // write the output rows
  count,    // the same, but only for the counts
  join,     // make one file of its pieces
  list_rejects,
};

// The same for all tasks of a stage.
struct Order {
  Goal goal = Goal::write;
  size_t phase = 0;  // 0 reads splits, and n empties the n-th collector
  size_t task_count = 0;
  uint64_t split_size = 0;
  std::vector<std::string> splitters;  // the least keys of the ranges after the first
  std::string scratch;                 // the folder for new files
};
inline auto fields(Order& it) {
  return std::tie(it.goal, it.phase, it.task_count, it.split_size, it.splitters, it.scratch);
}

struct SplitAccount {
  Tally tally;
  std::vector<std::string> notes;
};
inline auto fields(SplitAccount& it) { return std::tie(it.tally, it.notes); }

// An error that every attempt would meet.
struct Fault {
  ExitStatus status = ExitStatus::failure;
  std::string message;
  std::optional<uint64_t> line;  // in the first split that has no account
};
inline auto fields(Fault& it) { return std::tie(it.status, it.message, it.line); }

struct SampleKey {
  std::string key;
  uint64_t weight = 0;  // the bytes of records that it stands for
};
inline auto fields(SampleKey& it) { return std::tie(it.key, it.weight); }

// What one task did. Spark keeps that of one attempt, and files that no outcome names are ignored.
struct Outcome {
  size_t task = 0;
  std::vector<SplitAccount> splits;
  Tally collected;  // what was counted after reading
  std::optional<Fault> fault;
  uint64_t bytes_read = 0;
  uint64_t bytes_collected = 0;
  std::vector<SampleKey> sample;
  std::vector<StoredFile> files;
  std::optional<StoredFile> discards;
};
inline auto fields(Outcome& it) {
  return std::tie(it.task, it.splits, it.collected, it.fault, it.bytes_read, it.bytes_collected,
                  it.sample, it.files, it.discards);
}

}  // namespace mrclean::spark
