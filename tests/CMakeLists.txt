find_package(doctest REQUIRED)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest mrclean_formats)

# One test program for each folder of *_test.cpp files.
function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp support/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_main)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_suite(unit)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/docs_test.py
                           $<TARGET_FILE:mrclean>)

add_subdirectory(bench)
