# The C example of release 0.1, compiled against that release's header and linked to today's library.
set(old_api ${CMAKE_CURRENT_LIST_DIR}/release-0.1/c-api)
add_executable(saxpy-0.1 ${old_api}/saxpy.c)
target_include_directories(saxpy-0.1 BEFORE PRIVATE ${old_api})
target_link_libraries(saxpy-0.1 PRIVATE tileref)
set_target_properties(saxpy-0.1 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
