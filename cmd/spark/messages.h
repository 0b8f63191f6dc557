#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cmd/session/settings.h"
#include "core/base/error.h"
#include "core/data/tally.h"

// What the launcher and the workers say to each other. Spark and Python carry it unread.

namespace mrclean {

void serialize(auto& archive, SideCopy& it) { archive(it.original, it.copy); }
void serialize(auto& archive, Origin& it) { archive(it.input, it.line); }

// These two name every member, so that a new one cannot be left behind.
void serialize(auto& archive, Occurrence& it) {
  auto& [count, first, blamed, sample] = it;
  archive(count, first, blamed, sample);
}
void serialize(auto& archive, Tally& it) {
  auto& [lines, read, added, out, empty_totals, merged, reasons, events, counters, last_row,
         later] = it;
  archive(lines, read, added, out, empty_totals, merged, reasons, events, counters, last_row,
          later);
}

}  // namespace mrclean

namespace mrclean::spark {

// Turns a value into bytes. Only a copy of the same binary reads them, so they need no version.
std::string encode(const auto& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <typename T>
T decode(std::string_view text) {
  std::istringstream bytes{std::string(text)};
  T value{};
  cereal::BinaryInputArchive{bytes}(value);
  return value;
}

// Where an input lies within a zip archive.
struct StoredMember {
  std::string archive_name;
  uint64_t archive_size = 0;
  size_t place = 0;  // among the archive's members
  void serialize(auto& archive) { archive(archive_name, archive_size, place); }
};

// A location is an absolute path that all machines share, or a URI of Hadoop's.
struct StoredFile {
  std::string name;  // of an input as messages show it; of output, the file that it is for
  std::string location;
  uint64_t size = 0;
  std::string inner_path{};              // see Input
  std::optional<StoredMember> member{};  // then the location is that of the archive
  void serialize(auto& archive) { archive(name, location, size, inner_path, member); }
};

// All that a worker needs to plan the job as the launcher did. It is shipped with the program.
struct JobSpec {
  static constexpr const char* file_name = "job";

  std::vector<std::string> words;  // the command line
  std::vector<SideCopy> side_copies;
  std::vector<StoredFile> inputs;
  std::map<std::string, std::vector<StoredFile>> tables{};  // those that are not shipped, by path
  std::set<size_t> shuffled_tables{};                       // by their places in the plan
  std::vector<size_t> representative_inputs{};              // see InputSet
  void serialize(auto& archive) {
    archive(words, side_copies, inputs, tables, shuffled_tables, representative_inputs);
  }
};

// The `index`-th stretch of StageOrder::split_size bytes in one of a job's inputs. To a worker each
// is an input of its own, so origins count splits, and lines within them, until the launcher has
// them.
struct Split {
  size_t input = 0;
  uint64_t index = 0;
  size_t number = 0;  // among all of the job's
  void serialize(auto& archive) { archive(input, index, number); }
};

enum class Goal : uint8_t {
  sample,       // pick keys of the stage's collector, and keep nothing
  shuffle,      // hand that collector's records to Spark
  write,        // write the output rows
  count,        // make the output rows only to count them, as the job has been refused
  concatenate,  // make one key's file from the pieces that several tasks wrote
  write_list,   // write --rejects or --changes from the tasks' saved entries
};

// What a task is given to read: splits of the job's inputs, or of a table that is shuffled.
struct ReadingTask {
  std::optional<size_t> table;  // its place in the plan
  uint64_t split_size = 0;
  size_t split_count = 0;  // of all the tasks that read those inputs
  std::vector<Split> splits;
  void serialize(auto& archive) { archive(table, split_size, split_count, splits); }
};

// What all tasks of a stage are told.
struct StageOrder {
  Goal goal = Goal::write;
  size_t stage = 0;
  size_t task_count = 0;
  size_t merging_tasks = 0;            // the first so many each take a range of the last shuffle
  uint64_t split_size = 0;             // of the job's inputs
  std::vector<std::string> splitters;  // the least keys of the ranges after the first
  std::string scratch;                 // the folder for new files
  void serialize(auto& archive) {
    archive(goal, stage, task_count, merging_tasks, split_size, splitters, scratch);
  }
};

// An error that every attempt at a task would meet, so it is reported and not retried.
struct TaskError {
  ExitStatus status = ExitStatus::failure;
  std::string message;
  std::optional<uint64_t> line;  // in the first split that has no account
  void serialize(auto& archive) { archive(status, message, line); }
};

struct SampleKey {
  std::string key;
  uint64_t weight = 0;  // the bytes of records that it stands for
  void serialize(auto& archive) { archive(key, weight); }
};

// What one task did. Spark keeps that of one attempt, and files that no outcome names are ignored.
struct Outcome {
  size_t task = 0;
  std::vector<std::pair<Tally, std::vector<std::string>>> splits;  // with their notes
  Tally collected;                                                 // what was counted after reading
  std::optional<TaskError> error;
  uint64_t bytes_read = 0;
  uint64_t bytes_collected = 0;
  std::vector<SampleKey> sample;
  std::vector<StoredFile> files;
  PerList<std::vector<StoredFile>> listings;
  void serialize(auto& archive) {
    archive(task, splits, collected, error, bytes_read, bytes_collected, sample, files,
            listings.rejects, listings.changes);
  }
};

}  // namespace mrclean::spark
