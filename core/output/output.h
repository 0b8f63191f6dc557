#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/input/inputs.h"
#include "core/output/output_layout.h"

namespace mrclean {

// A result that is built aside and then takes its target's place. Destroying it without publish()
// leaves the target as it was, unless that is a stream or a device. One thread at a time, though
// not always the same one.
class Draft {
 public:
  virtual ~Draft() = default;

  // Flushes, closes and syncs: all that can fail except the rename.
  virtual void finish() = 0;
  // Puts the result in the target's place. Call it after finish().
  virtual void publish() = 0;
  // What the summary should say of the files that publish() found there, if anything.
  virtual std::string note() const { return {}; }
};

// A write whose place in the output has been reserved. It must be called once, before finish(). Any
// thread may do that, at the same time as any other use of the output.
using PendingWrite = std::function<void()>;

// Where bytes go.
class Output : public Draft {
 public:
  // Folder output only: closes the previous file and starts this key's. Each key comes once.
  virtual void begin_part(std::string_view /*key*/) {}
  // Does not buffer, so give it large blocks.
  virtual void write(std::string_view bytes) = 0;
  // Reserves the next place for the bytes, and returns the write that fills it. An output that must
  // be written in order writes them at once. They must live until the result has been called.
  [[nodiscard]] virtual PendingWrite reserve(std::string_view bytes) {
    write(bytes);
    return [] {};
  }
};

// Opening throws if the target may not be replaced, so open it before work starts. "" and "-" are
// standard output. It is compressed as `compression` says, or else as its name does.
std::unique_ptr<Output> open_output(const std::string& path, bool sync, size_t threads = 1,
                                    std::string_view compression = {});
// Opens a folder with a file for each part. A stream or a device takes them one after another.
std::unique_ptr<Output> open_folder_output(const std::string& path, const OutputLayout& layout,
                                           bool sync, size_t threads = 1);

// A file that a run writes, and the option that names it.
struct NamedTarget {
  std::string_view option;
  std::string path;  // empty for standard output
};

// Throws a usage error if the targets are not distinct, or if one is, holds or lies inside an
// input.
void check_paths(std::span<const std::string> input_arguments, std::span<const Input> inputs,
                 const std::vector<NamedTarget>& named_targets);

// Whether it is a file with some bytes, or a folder with such a file, which output would replace.
bool holds_data(const std::string& path);

}  // namespace mrclean
