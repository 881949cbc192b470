# `cmake --install` and CPack. The layout is fixed, and every part finds the others from its own
# place, so an installed tree may be moved.
include(CMakePackageConfigHelpers)

set(data_folder share/tileref-mutate)
set(doc_folder share/doc/tileref-mutate)

# A reference library needs the headers and nothing else.
add_library(reference INTERFACE)
target_include_directories(reference INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(tileref-mutate PROPERTIES EXPORT_NAME mutate)
install(TARGETS tileref-mutate reference EXPORT tileref RUNTIME DESTINATION bin)
set_target_properties(tileref PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
install(TARGETS tileref EXPORT tileref LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/tileref DESTINATION include)

install(EXPORT tileref NAMESPACE tileref:: FILE tileref-config.cmake DESTINATION lib/cmake/tileref)
write_basic_package_version_file(tileref-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tileref-config-version.cmake DESTINATION lib/cmake/tileref)
configure_file(packaging/tileref.pc.in tileref.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tileref.pc DESTINATION lib/pkgconfig)

install(DIRECTORY kernels examples DESTINATION ${data_folder}
        REGEX "/(__pycache__|build|reports|\\.[a-z_]+_cache)$" EXCLUDE)
install(DIRECTORY docs DESTINATION ${doc_folder})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${doc_folder} OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/notices DESTINATION ${doc_folder} COMPONENT notices)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
        RENAME tileref-mutate)

add_custom_command(
  OUTPUT tileref-mutate.1
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/manual $<TARGET_FILE:tileref-mutate> tileref-mutate.1
  DEPENDS tileref-mutate packaging/manual
  VERBATIM)
add_custom_target(manual ALL DEPENDS tileref-mutate.1)
install(FILES ${PROJECT_BINARY_DIR}/tileref-mutate.1 DESTINATION share/man/man1)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tileref-mutate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Mutation testing for CUDA Tile IR kernels")
set(CPACK_PACKAGE_DESCRIPTION "Breaks a kernel in named ways, and requires its test to accept the
original and reject every mutant.")
set(CPACK_PACKAGE_CONTACT "The tileref-mutate project" CACHE STRING "The .deb's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-numpy)
if(DPKG_QUERY)
  list(APPEND CPACK_GENERATOR DEB)
  # All else is linked statically.
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc_version)
  string(REGEX MATCH "[0-9.]+" libc_version "${libc_version}")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${libc_version})")
endif()
include(CPack)
