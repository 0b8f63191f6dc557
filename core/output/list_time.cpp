#include "core/output/list_time.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "core/system/location.h"

// Setting a time may fail, as on another user's file. That is no reason to fail a run, so the
// results of those calls are ignored.
namespace mrclean {
namespace {

using std::chrono::floor;
using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::seconds;

nanoseconds modified_at(const struct stat& status) {
  return seconds(status.st_mtim.tv_sec) + nanoseconds(status.st_mtim.tv_nsec);
}

// The argument of utimensat() that sets the time of last change, and leaves that of last access.
std::array<timespec, 2> times_to_set(nanoseconds modified) {
  const seconds whole = floor<seconds>(modified);
  return {timespec{0, UTIME_OMIT}, timespec{whole.count(), (modified - whole).count()}};
}

}  // namespace

ListTime::ListTime(const std::optional<struct stat>& list) {
  if (!list) return;
  const nanoseconds time = modified_at(*list);
  if (time == floor<milliseconds>(time)) time_ = time;
}

ListTime ListTime::stamp(const File& list) {
  const nanoseconds just_before = modified_at(list.status()) - nanoseconds(1);
  futimens(list.descriptor(), times_to_set(floor<milliseconds>(just_before)).data());
  return ListTime(list.status());  // the file system may have rounded the time
}

ListTime ListTime::of(const std::string& path) { return ListTime(status_of(path)); }

bool ListTime::is_edited(const std::string& path) const {
  if (!time_) return false;
  const std::optional<struct stat> status = status_of(path);
  return status && modified_at(*status) > *time_;
}

void ListTime::mark_unedited(const std::string& path) const {
  if (is_edited(path)) utimensat(AT_FDCWD, path.c_str(), times_to_set(*time_).data(), 0);
}

void ListTime::mark_edited(const std::string& path) const {
  // With no times given, it sets the present, which is later than any list that was stamped.
  if (time_ && !is_edited(path)) utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

}  // namespace mrclean
