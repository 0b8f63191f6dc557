add_executable(bench_generate EXCLUDE_FROM_ALL generate.cpp exported_rows.cpp)
target_link_libraries(bench_generate PRIVATE fmt::fmt)
target_include_directories(bench_generate PRIVATE ${PROJECT_SOURCE_DIR})
add_executable(bench_relay EXCLUDE_FROM_ALL relay.cpp)
set_target_properties(bench_generate bench_relay PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                            ${PROJECT_BINARY_DIR}/tests)
