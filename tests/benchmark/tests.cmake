# The benchmark is no test. One test runs it at its smallest, to show that it still works.
file(GLOB probe_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/probe/*.c)
add_executable(benchmark-probe ${probe_sources} ${PROJECT_SOURCE_DIR}/tests/support/input.c)
target_link_libraries(benchmark-probe PRIVATE tileref-core)
set_target_properties(benchmark-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
