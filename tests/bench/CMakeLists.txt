add_executable(bench_generate EXCLUDE_FROM_ALL generate.cpp)
set_target_properties(bench_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(bench_generate PRIVATE fmt::fmt)
