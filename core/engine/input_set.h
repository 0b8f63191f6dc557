#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "core/engine/input_reader.h"

namespace mrclean {

// The `index`-th stretch of ReadSettings::split_size bytes in one of a job's inputs.
struct Split {
  size_t input;
  uint64_t index;
};

// Where the positions of one of `count` parts begin: its number fills the highest bits.
inline uint64_t first_position(size_t index, size_t count) {
  return index == 0 ? 0 : uint64_t{index} << std::countl_zero(uint64_t{count - 1});
}

// A job's inputs, each opened when it is first wanted. Planning may look at one before the job
// starts, and the job then goes on from there, which a pipe requires.
class InputSet {
 public:
  InputSet(std::vector<Input> inputs, ReadSettings settings, Crew& crew)
      : inputs_(std::move(inputs)),
        inputs_in_job_(inputs_.size()),
        settings_(std::move(settings)),
        crew_(crew),
        readers_(inputs_.size()) {}

  // Some splits of a whole job, each standing as an input.
  InputSet(const InputSet& job, std::vector<Split> splits, uint64_t split_size)
      : splits_(std::move(splits)),
        inputs_in_job_(job.inputs_in_job_),
        settings_(job.settings_),
        crew_(job.crew_),
        readers_(splits_.size()) {
    settings_.split_size = split_size;
    for (const Split& split : splits_) inputs_.push_back(job.inputs_[split.input]);
  }

  const std::vector<Input>& list() const { return inputs_; }
  // May be changed until the first input is opened.
  ReadSettings& settings() { return settings_; }
  // A row's position is this and an offset in its input.
  uint64_t first_position(size_t index) const {
    return mrclean::first_position(split(index).input, inputs_in_job_);
  }

  // Opening and closing one input need that input to themselves.
  InputReader& reader(size_t index) {
    std::unique_ptr<InputReader>& reader = readers_[index];
    if (!reader) {
      reader = std::make_unique<InputReader>(inputs_[index], split(index).index, settings_, crew_);
    }
    return *reader;
  }
  void close(size_t index) { readers_[index].reset(); }

 private:
  Split split(size_t index) const { return splits_.empty() ? Split{index, 0} : splits_[index]; }

  std::vector<Input> inputs_;
  std::vector<Split> splits_;
  size_t inputs_in_job_;
  ReadSettings settings_;
  Crew& crew_;
  std::vector<std::unique_ptr<InputReader>> readers_;
};

}  // namespace mrclean
