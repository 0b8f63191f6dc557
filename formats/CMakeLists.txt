file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mrclean_formats STATIC ${sources})
target_link_libraries(mrclean_formats PUBLIC mrclean_core PkgConfig::RAPIDJSON)
