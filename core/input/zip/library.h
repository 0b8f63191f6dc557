#pragma once

#include <zip.h>

#include "core/system/shared_library.h"

namespace mrclean {

// The functions of libzip. It is loaded on first use, since it brings OpenSSL along, which would
// add most of a millisecond to the start of every job.
struct ZipLibrary {
  // Any thread may call this.
  static const ZipLibrary& get();

  SharedLibrary library;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is being declared.
#define MRCLEAN_ZIP_FUNCTION(name) \
  decltype(::name)* name = library.function<decltype(::name)>(#name)
  // NOLINTEND(bugprone-macro-parentheses)
  MRCLEAN_ZIP_FUNCTION(zip_discard);
  MRCLEAN_ZIP_FUNCTION(zip_fclose);
  MRCLEAN_ZIP_FUNCTION(zip_file_get_external_attributes);
  MRCLEAN_ZIP_FUNCTION(zip_fopen_index);
  MRCLEAN_ZIP_FUNCTION(zip_fread);
  MRCLEAN_ZIP_FUNCTION(zip_get_num_entries);
  MRCLEAN_ZIP_FUNCTION(zip_open_from_source);
  MRCLEAN_ZIP_FUNCTION(zip_source_free);
  MRCLEAN_ZIP_FUNCTION(zip_source_function_create);
  MRCLEAN_ZIP_FUNCTION(zip_source_seek_compute_offset);
  MRCLEAN_ZIP_FUNCTION(zip_stat_index);
#undef MRCLEAN_ZIP_FUNCTION
};

}  // namespace mrclean
