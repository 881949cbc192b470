# Each test_NAME.py is a CTest test called plugin/NAME.
find_program(TEST_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.tools/venv/bin NO_CACHE REQUIRED)

string(COMPARE NOTEQUAL "${TILEREF_SANITIZE}" "" is_sanitized)
file(GLOB plugin_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(path IN LISTS plugin_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "plugin/\\1" name ${path})
  add_test(NAME ${name} COMMAND ${TEST_PYTHON} -B -m pytest -q -rs ${path})
  # Python cannot load a library that was built with a sanitizer. plugin/library covers those builds.
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT TILEREF_BUILD=${PROJECT_BINARY_DIR} DISABLED ${is_sanitized})
endforeach()

target_link_libraries(test-plugin-library PRIVATE tileref)

add_executable(example-c-api ${PROJECT_SOURCE_DIR}/examples/c-api/saxpy.c)
target_link_libraries(example-c-api PRIVATE tileref)
add_test(NAME plugin/c-api COMMAND example-c-api
  ${PROJECT_SOURCE_DIR}/examples/cutile/saxpy.tileirbc ${CMAKE_CURRENT_BINARY_DIR}/c-api-report)
set_tests_properties(plugin/c-api PROPERTIES
  PASS_REGULAR_EXPRESSION "alpha is always 2, .*saxpy, [0-9]+ mutants: [0-9]+ killed"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
