# A reference library, which links against nothing. Its source is outside the folders that are
# globbed for test support.
add_library(test-references MODULE ${CMAKE_CURRENT_LIST_DIR}/library/references.c)
target_include_directories(test-references PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_dependencies(test-case-case test-references)
target_compile_definitions(test-case-case PRIVATE REFERENCES="$<TARGET_FILE:test-references>")
