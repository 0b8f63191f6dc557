file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(mrclean ${sources})
set_target_properties(mrclean PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(mrclean PRIVATE mrclean_formats CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                            MRCLEAN_VERSION="${PROJECT_VERSION}")
