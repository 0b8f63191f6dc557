#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/output/staging_area.h"

namespace mrclean {

// The renames that publish one output. Unless they are committed they are undone, so that a
// failure at any point leaves the old output. A fatal signal waits until either is done.
class Renames {
 public:
  // What is replaced is kept in `stage`. Errors speak of `name`.
  Renames(const StagingArea& stage, std::string name) : stage_(stage), name_(std::move(name)) {}
  Renames(const Renames&) = delete;
  Renames& operator=(const Renames&) = delete;
  ~Renames();

  // Puts a file in the place of another, or of nothing.
  void replace(const std::string& from, const std::string& to);
  // Takes a file away.
  void retire(const std::string& path);
  // Makes an empty folder. Returns false if something has its name.
  bool make_folder(const std::string& path);
  // Takes an empty folder away.
  void remove_folder(const std::string& path);
  // Puts a folder where nothing is. Returns false if something has come to be there.
  bool place_folder(const std::string& from, const std::string& to);
  // Swaps two folders in one step. Returns false if that cannot be done here.
  bool exchange(const std::string& from, const std::string& to);
  // Makes the renames so far in `folder` last through a power cut.
  void sync(const std::string& folder) const;

  void commit() { undo_.clear(); }

 private:
  struct Rename {
    std::string from;
    std::string to;
    unsigned flags;
  };

  std::string place_for_old() const;
  bool try_rename(const Rename& rename, Rename undo);
  // Makes a system call, and keeps `undo` if that succeeds. Otherwise errno says why it failed.
  bool attempt(const std::function<int()>& call, std::function<void()> undo);
  [[noreturn]] void fail() const;

  HoldSignals hold_;
  const StagingArea& stage_;
  std::string name_;
  std::vector<std::function<void()>> undo_;
};

}  // namespace mrclean
