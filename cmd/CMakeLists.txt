file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB programs CONFIGURE_DEPENDS main.cpp manual/*.cpp)
list(REMOVE_ITEM sources ${programs})
add_library(mrclean_cmd STATIC ${sources})
target_link_libraries(mrclean_cmd PUBLIC mrclean_formats CLI11::CLI11 cereal::cereal spdlog::spdlog)

# The template of `profile --html` is compiled in, as a raw string.
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
file(READ profile/report.html.mustache page)
file(CONFIGURE OUTPUT embedded/report.html.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS profile/report.html.mustache)
set_source_files_properties(profile/html.cpp PROPERTIES INCLUDE_DIRECTORIES
                            ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_include_directories(mrclean_cmd SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

add_executable(mrclean main.cpp)
set_target_properties(mrclean PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(mrclean PRIVATE mrclean_cmd)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                            MRCLEAN_VERSION="${PROJECT_VERSION}")

# The program finds its data beside itself in the build tree, and under its prefix once installed.
file(GLOB recipes CONFIGURE_DEPENDS run/recipes/*.recipe)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/mrclean/recipes)
# A recipe may use access-log's pattern. It is put in here, so that each installed recipe is whole.
file(READ run/recipes/access-log.recipe access_log)
string(REGEX MATCH "\npattern ([^\n]*)" pattern_line "${access_log}")
set(ACCESS_LOG_PATTERN "${CMAKE_MATCH_1}")
foreach(recipe IN LISTS recipes)
  configure_file(${recipe} ${PROJECT_BINARY_DIR}/share/mrclean/recipes/ @ONLY)
endforeach()

include(install.cmake)
file(GLOB driver CONFIGURE_DEPENDS spark/driver/*.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/mrclean/spark)
foreach(script IN LISTS driver)
  configure_file(${script} ${PROJECT_BINARY_DIR}/share/mrclean/spark/ COPYONLY)
endforeach()
