#include "core/system/shared_library.h"

#include <dlfcn.h>

#include <utility>

#include "core/base/error.h"

namespace mrclean {

SharedLibrary::SharedLibrary(std::string file)
    : file_(std::move(file)), handle_(dlopen(file_.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw failure("cannot load {}, which this job needs: {}; install it", file_, dlerror());
  }
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw failure("{} lacks {}; install a later version", file_, name);
  return address;
}

}  // namespace mrclean
