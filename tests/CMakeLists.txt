find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC main.cpp ${support})
target_link_libraries(test_support PUBLIC doctest::doctest mrclean_formats)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# One test program for each folder of *_test.cpp files. Further arguments are libraries.
function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_suite(unit)
add_suite(model mrclean_cmd)
# A sanitizer is several times slower, so it gets every third trial, which still has each size.
target_compile_definitions(model_tests
                           PRIVATE MRCLEAN_TRIAL_STRIDE=$<IF:$<BOOL:${MRCLEAN_SANITIZE}>,3,1>)
add_suite(faults mrclean_cmd)
add_suite(cli)
add_dependencies(cli_tests mrclean)
target_compile_definitions(cli_tests PRIVATE MRCLEAN_PROGRAM="$<TARGET_FILE:mrclean>"
                                             MRCLEAN_SOURCE="${PROJECT_SOURCE_DIR}")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(add_script folder argument)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*_test.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM stem)
    string(REPLACE _test "" name ${stem})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} ${argument})
  endforeach()
endfunction()

add_script(docs $<TARGET_FILE:mrclean>)
add_script(profile $<TARGET_FILE:mrclean>)
add_script(times $<TARGET_FILE:mrclean>)
add_script(schema $<TARGET_FILE:mrclean>)
if(NOT MRCLEAN_SANITIZE)
  add_script(install ${PROJECT_BINARY_DIR})
endif()

option(MRCLEAN_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
if(MRCLEAN_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzz.cpp)
  foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support -fsanitize=fuzzer)
  endforeach()
endif()

add_subdirectory(bench)
