#pragma once

#include <memory>
#include <vector>

#include "core/engine/input_reader.h"

namespace mrclean {

// A job's inputs, each opened when it is first wanted. Planning may look at one before the job
// starts, and the job then goes on from there, which a pipe requires.
class InputSet {
 public:
  InputSet(std::vector<Input> inputs, ReadSettings settings, Crew& crew)
      : inputs_(std::move(inputs)),
        settings_(std::move(settings)),
        crew_(crew),
        readers_(inputs_.size()) {}

  const std::vector<Input>& list() const { return inputs_; }
  // May be changed until the first input is opened.
  ReadSettings& settings() { return settings_; }

  // Opening and closing one input need that input to themselves.
  InputReader& reader(size_t index) {
    std::unique_ptr<InputReader>& reader = readers_[index];
    if (!reader) reader = std::make_unique<InputReader>(inputs_[index], settings_, crew_);
    return *reader;
  }
  void close(size_t index) { readers_[index].reset(); }

 private:
  std::vector<Input> inputs_;
  ReadSettings settings_;
  Crew& crew_;
  std::vector<std::unique_ptr<InputReader>> readers_;
};

}  // namespace mrclean
