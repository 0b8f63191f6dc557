#pragma once

#include <string>

namespace mrclean {

// A library that is loaded when a job first needs it, so that other jobs start without its cost.
// It stays loaded until the process ends.
class SharedLibrary {
 public:
  // `file` is the library's soname. Throws if it is not installed.
  explicit SharedLibrary(std::string file);

  // `Function` is the type that the library's header declares for `name`.
  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  std::string file_;
  void* handle_;
};

}  // namespace mrclean
