#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/input/input_reader.h"
#include "core/input/zip/folder.h"

namespace mrclean {

// A job's inputs, each opened when it is first wanted. Planning may look at one before the job
// starts, and the job then goes on from there, which a pipe requires.
class InputSet {
 public:
  // Each zip archive among the inputs gives way to its members.
  InputSet(std::vector<Input> inputs, ReadSettings settings, ThreadPool& pool)
      : inputs_(open_archives(std::move(inputs), settings.temporary_folder)),
        settings_(std::move(settings)),
        pool_(pool),
        readers_(inputs_.size()) {}

  const std::vector<Input>& list() const { return inputs_; }
  // May be changed until the first input is opened.
  ReadSettings& settings() { return settings_; }

  size_t thread_count() const { return pool_.size(); }

  // Says that these are some of `count` inputs, from number `first` on.
  void number_from(size_t first, size_t count) {
    first_ = first;
    count_ = count;
  }
  uint32_t number(size_t index) const { return static_cast<uint32_t>(first_ + index); }
  // A row's position is this number plus an offset in its input.
  uint64_t first_position(size_t index) const {
    return mrclean::first_position(number(index), count_);
  }

  // Threads may open and close different inputs at once, but no other may use the same one then.
  InputReader& reader(size_t index) {
    std::unique_ptr<InputReader>& reader = readers_[index];
    if (!reader) reader = std::make_unique<InputReader>(inputs_[index], settings_, pool_);
    return *reader;
  }
  void close(size_t index) { readers_[index].reset(); }

  // Planning looks at every input for its columns, and notes here a few later inputs that together
  // show them all. A cluster's workers, which plan the job again, are told to look only at those.
  std::vector<size_t> representative_inputs;
  std::optional<std::vector<size_t>> only_inputs_to_survey;

 private:
  std::vector<Input> inputs_;
  size_t first_ = 0;
  size_t count_ = inputs_.size();
  ReadSettings settings_;
  ThreadPool& pool_;
  std::vector<std::unique_ptr<InputReader>> readers_;
};

}  // namespace mrclean
