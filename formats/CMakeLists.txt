file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mrclean_formats STATIC ${sources})
target_link_libraries(mrclean_formats PUBLIC mrclean_core PkgConfig::RAPIDJSON)

# RapidJSON 1.1 adds to a null pointer to learn that its empty stack has no room.
if(MRCLEAN_SANITIZE MATCHES undefined)
  set_source_files_properties(json/object_parser.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
