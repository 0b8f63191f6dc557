cmake_minimum_required(VERSION 3.25)
project(mrclean VERSION 0.3.0 DESCRIPTION "Cleans big, dirty text data" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BUILD_TESTING "Build the tests" ON)
option(MRCLEAN_WERROR "Treat warnings as errors" OFF)
set(MRCLEAN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${MRCLEAN_WERROR}>:-Werror>)
# GCC would build each small struct, such as a Field, in a vector register, which costs more than
# the store that it saves.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
if(MRCLEAN_SANITIZE)
  add_compile_options(-fsanitize=${MRCLEAN_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${MRCLEAN_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
pkg_check_modules(CORE_LIBRARIES REQUIRED IMPORTED_TARGET libisal libzstd libutf8proc libxxhash re2
                  libpcre2-8 liblzma expat gmp)
find_package(BZip2 REQUIRED)

# The program loads libzip only for a job that needs it, by the name that the linker would use.
pkg_check_modules(LIBZIP REQUIRED libzip)
file(REAL_PATH ${LIBZIP_LINK_LIBRARIES} libzip_file)
string(REGEX MATCH "libzip\\.so\\.([0-9]+)" LIBZIP_SONAME ${libzip_file})
set(LIBZIP_ABI ${CMAKE_MATCH_1})

# Only SHA-256 is taken from it. The shared library would slow the start of every job.
find_library(LIBCRYPTO NAMES libcrypto.a crypto REQUIRED)
find_library(CCTZ cctz REQUIRED)
pkg_check_modules(RAPIDJSON REQUIRED IMPORTED_TARGET RapidJSON)

add_subdirectory(core)
add_subdirectory(formats)
add_subdirectory(cmd)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
