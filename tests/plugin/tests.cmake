target_link_libraries(test-plugin-library PRIVATE tileref)
target_link_libraries(test-plugin-report PRIVATE tileref)
target_link_libraries(test-plugin-schedule PRIVATE tileref)
target_link_libraries(test-plugin-recording PRIVATE tileref)
target_link_libraries(test-plugin-contract PRIVATE tileref)
target_link_libraries(test-plugin-contract_attack PRIVATE tileref)

add_executable(example-c-api ${PROJECT_SOURCE_DIR}/examples/c-api/saxpy.c)
target_link_libraries(example-c-api PRIVATE tileref)
add_test(NAME plugin/c-api COMMAND example-c-api
  ${PROJECT_SOURCE_DIR}/examples/cutile/saxpy.tileirbc ${CMAKE_CURRENT_BINARY_DIR}/c-api-report)
set_tests_properties(plugin/c-api PROPERTIES
  PASS_REGULAR_EXPRESSION "in every test, alpha is 2 .*saxpy, [0-9]+ mutants: [0-9]+ killed"
  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
