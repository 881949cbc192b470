# The C example of release 0.1, compiled against that release's header and linked to today's library.
set(old_api ${CMAKE_CURRENT_LIST_DIR}/release-0.1/c-api)
add_executable(saxpy-0.1 ${old_api}/saxpy.c)
target_include_directories(saxpy-0.1 BEFORE PRIVATE ${old_api})
target_link_libraries(saxpy-0.1 PRIVATE tileref)
set_target_properties(saxpy-0.1 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(name IN ITEMS c_api files project)
  add_test(NAME compatibility/${name}
    COMMAND ${TEST_PYTHON} -B -m pytest -q -rs ${CMAKE_CURRENT_LIST_DIR}/test_${name}.py)
  set_tests_properties(compatibility/${name} PROPERTIES
    ENVIRONMENT "TILEREF_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
endforeach()
if(TILEREF_SANITIZE)
  set_tests_properties(compatibility/project PROPERTIES DISABLED ON)
endif()
