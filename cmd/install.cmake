# The manual page and the completions come from the program's own options, so they cannot drift.
add_executable(mrclean_manual manual/main.cpp manual/completions.cpp manual/man_page.cpp)
target_link_libraries(mrclean_manual PRIVATE mrclean_cmd)
set(made ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_custom_command(
  OUTPUT ${made}/mrclean.1 ${made}/mrclean ${made}/_mrclean
  COMMAND ${CMAKE_COMMAND} -E make_directory ${made}
  COMMAND mrclean_manual ${made} ${PROJECT_VERSION} ${recipes}
  DEPENDS mrclean_manual ${recipes}
  COMMENT "Writing the manual page and the completions"
  VERBATIM)
add_custom_target(manual DEPENDS ${made}/mrclean.1)
# So that a build of the program alone can be installed.
add_dependencies(mrclean manual)

# These folders are fixed, since the program looks for ../share/mrclean.
install(TARGETS mrclean DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/mrclean DESTINATION share
        PATTERN __pycache__ EXCLUDE)
install(FILES ${made}/mrclean.1 DESTINATION share/man/man1)
install(FILES ${made}/mrclean DESTINATION share/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/mrclean)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${pages} ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/mrclean)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/mrclean RENAME copyright)

# Debian's zsh searches one folder under /usr and another under /usr/local.
install(CODE "set(completion \"${made}/_mrclean\")")
install(CODE [[
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$")
    set(folder vendor-completions)
  endif()
  file(INSTALL "${completion}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/zsh/${folder}")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mrclean authors <mrclean@example.invalid>"
    CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_DESCRIPTION
    "Filters, mends, de-duplicates, groups, sorts and splits tables and logs
on all cores and in bounded memory, and accounts for every line.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see libzip, which is loaded on first use. Ubuntu adds t64 to its name.
# Debian 12's tzdata still has the old names of zones, and is known by the second name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "tzdata, tzdata-legacy | tzdata-bookworm, libzip${LIBZIP_ABI} | libzip${LIBZIP_ABI}t64")
include(CPack)
