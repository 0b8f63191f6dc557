file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mrclean_core STATIC ${sources})
target_include_directories(mrclean_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mrclean_core PUBLIC fmt::fmt simdjson::simdjson Threads::Threads
                                          PkgConfig::CORE_LIBRARIES ${CCTZ})
