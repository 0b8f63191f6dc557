file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mrclean_core STATIC ${sources})
target_include_directories(mrclean_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mrclean_core PUBLIC fmt::fmt simdjson::simdjson Threads::Threads
                                          PkgConfig::CORE_LIBRARIES ${CCTZ} BZip2::BZip2 ${CMAKE_DL_LIBS}
                                          ${LIBCRYPTO} PkgConfig::RAPIDJSON)
target_include_directories(mrclean_core SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIRS})
set_source_files_properties(input/zip/library.cpp PROPERTIES COMPILE_DEFINITIONS
                            MRCLEAN_LIBZIP="${LIBZIP_SONAME}")

# RapidJSON 1.1 adds to a null pointer to learn that its empty stack has no room.
if(MRCLEAN_SANITIZE MATCHES undefined)
  set_source_files_properties(json/json_check.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()

# Reading these would be much of the time for each file.
target_precompile_headers(mrclean_core PUBLIC <algorithm> <chrono> <deque> <fmt/format.h> <functional>
                          <map> <memory> <mutex> <optional> <set> <span> <thread> <vector>)
