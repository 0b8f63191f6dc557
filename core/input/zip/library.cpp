#include "core/input/zip/library.h"

namespace mrclean {

const ZipLibrary& ZipLibrary::get() {
  static const ZipLibrary functions{SharedLibrary(MRCLEAN_LIBZIP)};
  return functions;
}

}  // namespace mrclean
